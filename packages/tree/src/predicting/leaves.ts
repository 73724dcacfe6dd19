import type { Schema } from "@ml/core";
import type { RowSource } from "@ml/core/authoring";
import type { Trees } from "../format/trees.js";
import { descentOf } from "./descent.js";
import { predictorOf } from "./predictor.js";

const LEAVES_AT_ONCE = 2 ** 20;

/** Gives the function that shows `visit` the node that each row reaches in every tree. The array is only lent. */
export function forEachRowsLeaves(
  trees: Trees,
  schema: Schema,
): (source: RowSource, visit: (leaves: Float64Array, row: number) => void) => void {
  const treeCount = trees.roots.length;
  const sum = { trees, schema, outputCount: treeCount };
  const descent = descentOf(sum, "leaves");
  const leavesOf = predictorOf(sum, () => descent);
  const blockRows = Math.ceil(LEAVES_AT_ONCE / treeCount);
  return (source, visit) => {
    for (let first = 0; first < source.rowCount; first += blockRows) {
      const rowCount = Math.min(blockRows, source.rowCount - first);
      const leaves = leavesOf({
        rowCount,
        read: (start, end, ...into) => source.read(first + start, first + end, ...into),
      });
      for (let row = 0; row < rowCount; row++)
        visit(leaves.subarray(row * treeCount, (row + 1) * treeCount), first + row);
    }
  };
}
