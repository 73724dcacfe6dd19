// Rows as training needs them: scaled, in 32 bits, and all in the arena, since batches draw them at random.
import {
  type Arena,
  indexes,
  type RowSource,
  roundUp,
  type Span,
  streamRows,
  UNCLEARED,
} from "@ml/core/authoring";
import { Examples, ScaleJob, type Scaler, scaleRows } from "./generated/network.js";

export interface WeightedRows {
  readonly rows: RowSource;
  /** Class numbers, or scaled quantities. */
  readonly targets: Float64Array;
  /** They average 1. */
  readonly weights: Float64Array;
}

export interface UploadedExamples {
  readonly examples: Examples;
  readonly losses: Span<Float64Array>;
}

const CELLS_PER_TASK = 8192;

const strideFor = (width: number) => roundUp(width, 4);

/** A row's cells; its target, weight, place and loss; and the copies of y and the weights outside the arena. */
export const bytesPerExample = (width: number): number => 4 * strideFor(width) + 20 + 32;

export function uploadExamples(
  arena: Arena,
  scaler: Scaler,
  { rows, targets, weights }: WeightedRows,
): UploadedExamples {
  const { width } = scaler;
  const stride = strideFor(width);
  const cells = arena.allocate(Float32Array, rows.rowCount * stride);
  const rowsPerTask = Math.ceil(CELLS_PER_TASK / width);
  const job = arena.struct(ScaleJob, { scaler, stride, rowsPerTask });
  streamRows(arena, rows, { width }, ({ cells: from, start, rowCount, readNext }) => {
    Object.assign(job, { from, rowCount, to: cells.from(start * stride) });
    const meanwhile = start + rowCount < rows.rowCount ? readNext : undefined;
    arena.run(scaleRows, job, {
      tasks: Math.ceil(rowCount / rowsPerTask),
      nanoseconds: rowCount * width,
      meanwhile,
    });
  });
  const losses = arena.allocate(Float64Array, rows.rowCount, UNCLEARED);
  const examples = arena.struct(Examples, {
    count: rows.rowCount,
    cells,
    stride,
    targets: arena.copy(Float32Array, targets),
    weights: arena.copy(Float32Array, weights),
    order: arena.copy(Int32Array, indexes(rows.rowCount)),
    losses,
  });
  return { examples, losses };
}
