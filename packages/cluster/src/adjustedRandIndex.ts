import type { Target } from "@ml/core";
import { classTotals, readClasses, weighValues } from "@ml/core/authoring";

/** The pairs of rows that lie in the same group, from the groups' sizes. */
function pairsWithin(sizes: Float64Array): number {
  return sizes.reduce((pairs, size) => pairs + (size * (size - 1)) / 2, 0);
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
  const inA = pairsWithin(classTotals(a.codes, a.classes.length));
  const inB = pairsWithin(classTotals(b.codes, b.classes.length));
  const keys = new Float64Array(rowCount);
  for (let row = 0; row < rowCount; row++) keys[row] = a.codes[row] * b.classes.length + b.codes[row];
  const inBoth = pairsWithin(weighValues(keys).totals);
  // This includes the labellings for which the formula is 0 / 0: one cluster, or one for each row.
  if (inBoth === inA && inBoth === inB) return 1;
  const byChance = (inA * inB) / ((rowCount * (rowCount - 1)) / 2);
  return (inBoth - byChance) / ((inA + inB) / 2 - byChance);
}
