// Rows are standardised in 64 bits, and only then rounded to 32.
import { Span } from "@ml/core/kernels/span";

/** Scaled cells are held within ± this, so that no row can overflow the 32-bit sums of a sound network. */
export const INPUT_LIMIT: f64 = 1e15;

/** x becomes (x − origin − offset) × factor. */
@unmanaged
export class Scaler {
  width: i32;
  origins: Span<f64>;
  offsets: Span<f64>;
  factors: Span<f64>;

  /** An odd width writes one more cell, of 0. */
  scale(from: Span<f64>, rowCount: i32, to: Span<f32>, stride: i32): void {
    const width = this.width;
    const origins = this.origins;
    const offsets = this.offsets;
    const factors = this.factors;
    for (let row = 0; row < rowCount; row++) {
      const cells = from.from(row * width);
      let column = 0;
      do {
        const pair = column + 1 < width ? cells.vector(column) : f64x2(cells[column], 0);
        const centered = f64x2.sub(f64x2.sub(pair, origins.vector(column)), offsets.vector(column));
        const scaled = f64x2.mul(centered, factors.vector(column));
        const held = f64x2.pmin(f64x2.pmax(scaled, f64x2.splat(-INPUT_LIMIT)), f64x2.splat(INPUT_LIMIT));
        v128.store64_lane(
          changetype<usize>(to.from(row * stride + column)),
          f32x4.demote_f64x2_zero(held),
          0,
        );
        column += 2;
      } while (column < width);
    }
  }
}

@unmanaged
class ScaleJob {
  scaler: Scaler;
  from: Span<f64>;
  rowCount: i32;
  rowsPerTask: i32;
  to: Span<f32>;
  stride: i32;
}

export function scaleRows(job: ScaleJob, task: i32): void {
  const first = task * job.rowsPerTask;
  const rowCount = min(job.rowsPerTask, job.rowCount - first);
  job.scaler.scale(
    job.from.from(first * job.scaler.width),
    rowCount,
    job.to.from(first * job.stride),
    job.stride,
  );
}
