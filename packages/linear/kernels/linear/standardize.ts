// Brings X into the arena, with columns of mean 0 and like spread, and a column of ones after them.
import { Run } from "@ml/core/kernels/solvers/runs";
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";
import { centerRow } from "./scores";

@unmanaged
class StoreJob {
  /** A block of X, and its rows' weights. */
  cells: Span<f64>;
  weights: Span<f64>;
  rowCount: i32;
  rowsPerTask: i32;
  width: i32;
  origin: Span<f64>;
  /** Where the block goes. */
  stored: Span<f64>;
  stride: i32;
  /** For each task, and each column's gaps from the origin: Σ w gap, Σ w gap², and the greatest |gap|. */
  sums: Span<f64>;
  squares: Span<f64>;
  extents: Span<f64>;
}

/** Stores rows measured from the origin. A row of weight 0 is stored as zeros, so that it can do no harm. */
export function storeRows(job: StoreJob, task: i32): void {
  const stride = job.stride;
  const sums = job.sums.from(task * stride);
  const squares = job.squares.from(task * stride);
  const extents = job.extents.from(task * stride);
  const end = min(job.rowCount, (task + 1) * job.rowsPerTask);
  for (let row = task * job.rowsPerTask; row < end; row++) {
    const stored = job.stored.from(row * stride);
    stored.setVector(stride - 4, f64x2.splat(0));
    stored.setVector(stride - 2, f64x2.splat(0));
    centerRow(
      job.weights[row] > 0 ? job.cells.from(row * job.width) : job.origin,
      job.origin,
      job.width,
      stored,
    );
    const weight = f64x2.splat(job.weights[row]);
    let column = 0;
    do {
      const gap = stored.vector(column);
      const weighted = f64x2.mul(weight, gap);
      sums.setVector(column, f64x2.add(sums.vector(column), weighted));
      squares.setVector(column, Vector.line(squares.vector(column), weighted, gap));
      extents.setVector(column, f64x2.pmax(extents.vector(column), f64x2.abs(gap)));
      column += 2;
    } while (column < stride);
  }
}

@unmanaged
class StandardizeJob {
  stored: Span<f64>;
  stride: i32;
  rowCount: i32;
  rowsPerTask: i32;
  /** A cell becomes (cell - shift) × scale, and if `whitens`, that times the root of its row's weight. */
  shifts: Span<f64>;
  scales: Span<f64>;
  whitens: i32;
  weights: Span<f64>;
  /** Each row's squared length afterwards. */
  squaredLengths: Span<f64>;
}

export function standardizeRows(job: StandardizeJob, task: i32): void {
  const stride = job.stride;
  const shifts = job.shifts;
  const scales = job.scales;
  const end = min(job.rowCount, (task + 1) * job.rowsPerTask);
  for (let row = task * job.rowsPerTask; row < end; row++) {
    const cells = job.stored.from(row * stride);
    const root = f64x2.splat(job.whitens ? sqrt(job.weights[row]) : 1);
    let column = 0;
    do {
      const centered = f64x2.sub(cells.vector(column), shifts.vector(column));
      cells.setVector(column, f64x2.mul(f64x2.mul(centered, scales.vector(column)), root));
      column += 2;
    } while (column < stride);
    job.squaredLengths[row] = Run.dot(cells, cells, stride);
  }
}
