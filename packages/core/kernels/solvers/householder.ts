// QR of a tall matrix without holding it: Householder reflections fold each block of rows into the triangle.
import { Span } from "../span";
import { Run } from "./runs";

export const FOLD_ROWS: i32 = 128;

@unmanaged
export class FoldJob {
  /** R so far: width × width, row-major. */
  triangle: Span<f64>;
  width: i32;
  /** At most FOLD_ROWS rows, row-major. */
  rows: Span<f64>;
  rowCount: i32;
  /** Scratch: the same rows, column by column. */
  columns: Span<f64>;
}

/** A column's squares add up to less than this only if it is the rounding error of a rounding error. */
const NEGLIGIBLE: f64 = 1e-280;

function transposeBlock(job: FoldJob, height: i32): void {
  job.columns.clear(height * job.width);
  for (let row = 0; row < job.rowCount; row++) {
    const cells = job.rows.from(row * job.width);
    for (let column = 0; column < job.width; column++) job.columns[column * height + row] = cells[column];
  }
}

/**
 * For each column in turn, let a be its diagonal entry and b its part in the block. The reflection
 * I + v vᵀ / (d v₀), with d = ∓‖(a, b)‖ and v = (a - d, b), takes (a, b) to (d, 0).
 */
export function foldRows(job: FoldJob): void {
  const width = job.width;
  const height = (job.rowCount + 3) & -4;
  transposeBlock(job, height);
  for (let pivot = 0; pivot < width; pivot++) {
    const top = job.triangle.from(pivot * width);
    const below = job.columns.from(pivot * height);
    const squares = Run.dot(below, below, height);
    if (squares < NEGLIGIBLE) continue;
    const diagonal = -copysign(Math.sqrt(top[pivot] * top[pivot] + squares), top[pivot]);
    const head = top[pivot] - diagonal;
    const scale = 1 / (diagonal * head);
    top[pivot] = diagonal;
    for (let column = pivot + 1; column < width; column++) {
      const cells = job.columns.from(column * height);
      const multiple = scale * (head * top[column] + Run.dot(below, cells, height));
      top[column] += multiple * head;
      Run.addMultiple(cells, multiple, below, height);
    }
  }
}
