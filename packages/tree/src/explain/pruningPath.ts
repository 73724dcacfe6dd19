import { describeValue } from "@ml/core/authoring";
import type { FittedTree } from "../cart/fittedTree.js";
import { LEAF } from "../format/trees.js";
import { complexitiesOf, exceeds, type PruningMeasure } from "./complexity.js";
import { printingAs, tableLines } from "./text.js";

/** A pruned tree, with the least `cp` or `ccpAlpha` that gives it. */
export type PruningStep<Measure extends PruningMeasure = "cp"> = {
  readonly splitCount: number;
  /** The training error, or for `ccpAlpha` the leaves' mean impurity, as a share of the root's. */
  readonly relativeError: number;
} & (Measure extends "cp"
  ? { readonly cp: number }
  : { readonly ccpAlpha: number; readonly impurity: number });

/** Every tree that pruning can give, from the root alone up. */
export function pruningPath<Measure extends PruningMeasure>(
  tree: FittedTree,
  measure: Measure,
): PruningStep<Measure>[] {
  if (measure !== "cp" && measure !== "ccpAlpha") {
    throw new TypeError(`pruningPath takes "cp" or "ccpAlpha"; got ${describeValue(measure)}.`);
  }
  const { column, left } = tree.trees;
  const { risks, complexities } = complexitiesOf(tree, measure);
  const splits = [...column.keys()].filter((node) => column[node] !== LEAF);
  splits.sort((a, b) => complexities[a] - complexities[b]);

  // From the whole tree down, risk only adds up, so small errors keep their digits.
  let risk = risks.reduce((total, own, node) => (column[node] === LEAF ? total + own : total), 0);
  const steps: Record<string, number>[] = [];
  for (let pruned = 0, price = 0; price !== undefined; price = complexities[splits[pruned]]) {
    for (; pruned < splits.length && !exceeds(complexities[splits[pruned]], price); pruned++) {
      const node = splits[pruned];
      risk += risks[node] - risks[left[node]] - risks[left[node] + 1];
    }
    const splitCount = splits.length - pruned;
    const relativeError = splitCount === 0 ? 1 : risk / risks[0];
    steps.push({
      [measure]: price,
      splitCount,
      relativeError,
      ...(measure === "ccpAlpha" && { impurity: risk }),
    });
  }
  return printingAs(steps.reverse(), tableLines) as unknown as PruningStep<Measure>[];
}
