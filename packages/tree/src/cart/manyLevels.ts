// What exact trees do with a category of many rare levels, some division of which would fit any target.
import type { Schema } from "@ml/core";
import { codeSetLength, FIRST_LEVEL_CODE, MISSING_CODE, type Trees } from "../format/trees.js";
import { MIN_LEVEL_ROWS, weighLevels } from "../rareLevels.js";
import type { TreeProblem } from "./problem.js";

export const MANY_LEVELS = 32;
/** Each cut needs a set as long as the levels, so the sets grow with the square of their number. */
const MAX_ORDERED_LEVELS = 4096;

/**
 * "divided": any division of the levels may be a split. "pooled": so too, but rare levels count as missing.
 * "ordered": splits only cut the sorted list of levels, and so have no more freedom than on a number.
 */
export type Treatment = "divided" | "pooled" | "ordered";

/** Chooses a column's treatment, and makes the codes that it does not use missing. */
export function treatLevels(
  codes: Float64Array,
  levelCount: number,
  { targets, classes }: TreeProblem,
): Treatment {
  const { counts, rareLevelsAgree } = weighLevels(
    levelCount,
    (row) => codes[row],
    targets,
    classes !== undefined,
  );
  const rowsInLevelsBelow = (limit: number) =>
    counts.reduce((rows, count) => (count < limit ? rows + count : rows), 0);
  const [presentRows, rareRows, loneRows] = [Infinity, MIN_LEVEL_ROWS, 2].map(rowsInLevelsBelow);
  if (rareLevelsAgree || rareRows === 0 || counts.filter((count) => count > 0).length <= MANY_LEVELS)
    return "divided";

  // The share of rows alone in their level estimates how many new rows will have an unseen one (Good 1953).
  const isOrdered =
    rareRows > presentRows / 2 && loneRows < 0.8 * presentRows && levelCount <= MAX_ORDERED_LEVELS;
  const leastRows = isOrdered ? 1 : MIN_LEVEL_ROWS;
  for (let row = 0; row < codes.length; row++)
    if (!(counts[codes[row]] >= leastRows)) codes[row] = Number.NaN;
  return isOrdered ? "ordered" : "pooled";
}

/** Turns thresholds on the codes of ordered columns into sets of levels, which is how all categories are tested. */
export function withCutsAsSets(trees: Trees, schema: Schema, treatments: readonly Treatment[]): Trees {
  if (!treatments.includes("ordered")) return trees;
  const { column, missingGoesRight } = trees;
  const threshold = trees.threshold.slice();
  const added: number[] = [];
  const placeOfSet = new Map<string, number>();
  for (let node = 0; node < column.length; node++) {
    if (treatments[column[node]] !== "ordered") continue;
    const info = schema.columns[column[node]];
    const firstOnRight = Math.min(info.levels.length, Math.floor(threshold[node]) + 1);
    const name = `${column[node]} ${firstOnRight} ${missingGoesRight[node]}`;
    if (!placeOfSet.has(name)) {
      const set = new Uint32Array(codeSetLength(info));
      set[0] = missingGoesRight[node] << MISSING_CODE;
      for (let code = FIRST_LEVEL_CODE + firstOnRight; code < FIRST_LEVEL_CODE + info.levels.length; code++)
        set[code >> 5] |= 1 << code;
      placeOfSet.set(name, trees.codeSets.length + added.length);
      added.push(...set);
    }
    threshold[node] = placeOfSet.get(name) as number;
  }
  return { ...trees, threshold, codeSets: Uint32Array.from([...trees.codeSets, ...added]) };
}
