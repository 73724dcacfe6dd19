import type { Target } from "@ml/core";
import { readClasses } from "@ml/core/authoring";

/** The pairs of rows that have the same key. */
function pairsWithin(keys: Float64Array): number {
  keys.sort();
  let pairs = 0;
  for (let place = 1, earlier = 0; place < keys.length; place++) {
    earlier = keys[place] === keys[place - 1] ? earlier + 1 : 0;
    pairs += earlier;
  }
  return pairs;
}

/**
 * How well two labellings of the same rows agree on which pairs belong together (Hubert and Arabie 1985):
 * 1 if they differ only in the labels' names, about 0 if they are unrelated, and below 0 if worse than that.
 */
export function adjustedRandIndex(labelsA: Target, labelsB: Target): number {
  const a = readClasses(labelsA, "labelsA");
  const rowCount = a.codes.length;
  if (rowCount === 0) throw new RangeError("labelsA has no rows.");
  const b = readClasses(labelsB, "labelsB", rowCount);
  const inA = pairsWithin(Float64Array.from(a.codes));
  const inB = pairsWithin(Float64Array.from(b.codes));
  const inBoth = pairsWithin(
    Float64Array.from(a.codes, (code, row) => code * b.classes.length + b.codes[row]),
  );
  // This includes the labellings for which the formula is 0 / 0: one cluster, or one for each row.
  if (inBoth === inA && inBoth === inB) return 1;
  const byChance = (inA * inB) / ((rowCount * (rowCount - 1)) / 2);
  return (inBoth - byChance) / ((inA + inB) / 2 - byChance);
}
