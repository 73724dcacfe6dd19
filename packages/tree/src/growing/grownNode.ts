import type { BinnedColumn } from "../binning/binPlan.js";
import type { SplitRule } from "../format/treesBuilder.js";

/** The best split found for a node. */
export interface FoundSplit {
  readonly gain: number;
  readonly feature: number;
  /** For numbers, the last bin on the left. */
  readonly bin: number;
  readonly missingGoesRight: boolean;
  /** For categories, 1 for each bin on the right. */
  readonly goesRight: Uint8Array | undefined;
  readonly leftValue: number;
  readonly rightValue: number;
  readonly leftCount: number;
  readonly rightCount: number;
}

/** A node of the tree that is being grown. */
export interface GrownNode {
  /** Its place in the list of nodes. */
  readonly id: number;
  readonly depth: number;
  value: number;
  count: number;
  /** The limits on the values in and below it, which keep the tree monotone. */
  lowest: number;
  highest: number;
  /** The slot that holds its histogram, if it has one. */
  histogram: number | undefined;
  split: FoundSplit | undefined;
  /** Its left child, once it is split. The right child is the node after it. */
  left: number | undefined;
}

/**
 * Passes a node's limits to its children. A monotone split also parts them at the middle of the two
 * values, so that nothing below one side can cross anything below the other.
 */
export function passLimitsDown(
  parent: GrownNode,
  left: GrownNode,
  right: GrownNode,
  direction: number,
): void {
  const within = (value: number) => Math.min(parent.highest, Math.max(parent.lowest, value));
  const middle = within((left.value + right.value) / 2);
  left.lowest = direction < 0 ? middle : parent.lowest;
  left.highest = direction > 0 ? middle : parent.highest;
  right.lowest = direction > 0 ? middle : parent.lowest;
  right.highest = direction < 0 ? middle : parent.highest;
}

/** A split on bins as a test on the column's own values. */
export function ruleOf({ bin, missingGoesRight, goesRight }: FoundSplit, binned: BinnedColumn): SplitRule {
  const test =
    "cuts" in binned
      ? (binned.cuts[bin] ?? Infinity)
      : (level: number) => goesRight?.[binned.levelBins[level]] === 1;
  return { column: binned.column, missingGoesRight, test };
}
