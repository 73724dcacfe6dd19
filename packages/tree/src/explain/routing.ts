import type { Schema } from "@ml/core";
import { FIRST_LEVEL_CODE, type Trees } from "../format/trees.js";

/** Whether a split sends a cell right. The cell is as a `RowReader` gives it. */
export function goesRight(trees: Trees, schema: Schema, node: number, cell: number): boolean {
  if (Number.isNaN(cell)) return trees.missingGoesRight[node] === 1;
  if (schema.columns[trees.column[node]].type !== "category") return cell > trees.threshold[node];
  // An unseen level is -1, which lands on the code for missing.
  const code = FIRST_LEVEL_CODE + cell;
  return ((trees.codeSets[trees.threshold[node] + (code >>> 5)] >>> code) & 1) === 1;
}
