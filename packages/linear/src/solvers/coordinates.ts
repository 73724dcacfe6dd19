// The one place where the iterative solvers' data is told apart: dense rows or sparse ones.
import type { Arena } from "@ml/core/authoring";
import type { Line } from "@ml/core/solvers";
import { denseLoss } from "./denseLoss.js";
import type { RowLoss, Targets } from "./rowLoss.js";
import type { Columns } from "./rows.js";
import type { ScaleRule } from "./scales.js";
import { sparseLoss } from "./sparse/loss.js";
import { standardizeSparse } from "./sparse/standardized.js";
import { lineOf, standardize } from "./standardized.js";

/** A loss in coordinates where the columns are alike, and the way back. Sparse rows have none for empty columns. */
export interface StandardLoss<Loss = RowLoss> {
  readonly loss: Loss;
  /** A coefficient is its coordinate times this. */
  readonly scales: Float64Array;
  /** From the coordinates of one output. */
  lineOf(point: Float64Array): Line;
}

export function standardLoss(
  arena: Arena,
  columns: Columns,
  rule: ScaleRule,
  targets: Targets,
  { hasLasso }: { hasLasso: boolean },
): StandardLoss {
  if (columns.sparse) {
    const data = standardizeSparse(arena, columns.sparse, columns, rule, { byColumns: hasLasso });
    return { loss: sparseLoss(arena, data, targets), scales: data.scales, lineOf: data.lineOf };
  }
  const data = standardize(arena, columns, rule);
  return {
    loss: denseLoss(arena, data, targets),
    scales: data.scales,
    lineOf: (point) => lineOf(data, point),
  };
}
