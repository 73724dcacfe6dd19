// Folds that keep each group, such as a patient's rows, on one side.
import type { Random } from "@ml/core";
import { type KFoldOptions, partitioning } from "./kFold.js";
import {
  createSplitter,
  holdOutEach,
  placesByCode,
  type RowLayout,
  requireEnough,
  type Splitter,
} from "./splitter.js";

/**
 * Places the groups from the largest down, each in the fold that least raises Σ count² / (class size) over
 * folds and classes. That sum is least when every class is spread evenly. Without classes, the rule is to
 * fill the smallest fold.
 */
function placeGroups(
  { rowCount, groups, classCodes }: RowLayout,
  folds: number,
  random?: Random,
): Int32Array {
  const members = placesByCode(groups as Int32Array);
  requireEnough("groupKFold", folds, members.length, "group");
  const classOf = classCodes ?? new Int32Array(rowCount);
  const classSizes = placesByCode(classOf).map((rows) => rows.length);
  const parts = Array.from({ length: folds }, () => ({
    size: 0,
    shares: new Float64Array(classSizes.length),
  }));
  const foldOfRow = new Int32Array(rowCount);

  for (const rows of bySizeRoughly(members, random)) {
    const costs = parts.map(({ shares }) => rows.reduce((cost, row) => cost + shares[classOf[row]], 0));
    let best = 0;
    for (let fold = 1; fold < folds; fold++) {
      if ((costs[fold] - costs[best] || parts[fold].size - parts[best].size) < 0) best = fold;
    }
    parts[best].size += rows.length;
    for (const row of rows) {
      parts[best].shares[classOf[row]] += 1 / classSizes[classOf[row]];
      foldOfRow[row] = best;
    }
  }
  return foldOfRow;
}

/** Largest first. Sizes are blurred by up to a factor of 2, or groups of distinct sizes would ignore the seed. */
function bySizeRoughly(members: readonly Int32Array[], random?: Random): Int32Array[] {
  const keyed = members.map((rows) => ({ rows, key: rows.length * (1 + (random?.uniform() ?? 0)) }));
  return keyed.sort((a, b) => b.key - a.key).map(({ rows }) => rows);
}

/** Folds of whole groups, balanced in size and, if y holds classes, in each class. */
export function groupKFold(options?: KFoldOptions): Splitter {
  return partitioning("groupKFold", placeGroups, options, true);
}

/** A fold for each group, in the order of their sorted labels. */
export function leaveOneGroupOut(options?: Record<string, never>): Splitter {
  const type = "leaveOneGroupOut";
  function plan({ groups }: RowLayout) {
    const folds = holdOutEach(groups as Int32Array);
    requireEnough(type, 2, folds.length, "group");
    return folds;
  }
  return createSplitter({ type, rules: {}, usesGroups: true, plan }, options);
}
