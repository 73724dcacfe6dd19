// Passes over rows that lie in the arena, two columns at a time.
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";

export const COLUMNS_PER_TASK: i32 = 1024;
export const ROWS_PER_TASK: i32 = 64;

@unmanaged
class SumJob {
  cells: Span<f64>;
  rowCount: i32;
  width: i32;
  /** The rows' shares of the weight. */
  shares: Span<f64>;
  origin: Span<f64>;
  /** Zeros, to which Σ share · (x − origin) and Σ share · (x − origin)² are added. */
  sums: Span<f64>;
  squares: Span<f64>;
}

/** An odd width runs one place into the padding of the three vectors. */
export function sumAboutOrigin(job: SumJob, task: i32): void {
  const origin = job.origin;
  const sums = job.sums;
  const squares = job.squares;
  const end = min(job.width, (task + 1) * COLUMNS_PER_TASK);
  for (let row = 0; row < job.rowCount; row++) {
    const cells = job.cells.from(row * job.width);
    const share = f64x2.splat(job.shares[row]);
    let column = task * COLUMNS_PER_TASK;
    do {
      const gap = f64x2.sub(cells.vector(column), origin.vector(column));
      const weighted = f64x2.mul(share, gap);
      sums.setVector(column, f64x2.add(sums.vector(column), weighted));
      squares.setVector(column, Vector.line(squares.vector(column), weighted, gap));
      column += 2;
    } while (column < end);
  }
}

@unmanaged
class StandardizeJob {
  cells: Span<f64>;
  rowCount: i32;
  width: i32;
  origin: Span<f64>;
  offsets: Span<f64>;
  columnFactors: Span<f64>;
  rowFactors: Span<f64>;
}

/** x ← (x − origin − offset) · column factor · row factor. */
export function standardizeRows(job: StandardizeJob, task: i32): void {
  const width = job.width;
  const origin = job.origin;
  const offsets = job.offsets;
  const columnFactors = job.columnFactors;
  const end = min(job.rowCount, (task + 1) * ROWS_PER_TASK);
  for (let row = task * ROWS_PER_TASK; row < end; row++) {
    const cells = job.cells.from(row * width);
    const rowFactor = job.rowFactors[row];
    const rowFactors = f64x2.splat(rowFactor);
    let column = 0;
    for (; column + 1 < width; column += 2) {
      const centered = f64x2.sub(
        f64x2.sub(cells.vector(column), origin.vector(column)),
        offsets.vector(column),
      );
      cells.setVector(column, f64x2.mul(f64x2.mul(centered, columnFactors.vector(column)), rowFactors));
    }
    if (column < width) {
      cells[column] = (cells[column] - origin[column] - offsets[column]) * columnFactors[column] * rowFactor;
    }
  }
}
