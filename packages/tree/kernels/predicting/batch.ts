import { Span } from "@ml/core/kernels/span";

/** Trees are taken in groups of eight that add to the same output. */
export const LANES: i32 = 8;

/** Both predictors add a group's leaves in this order, so a row's result does not depend on which one it meets. */
export function sumOfLanes(a: f64, b: f64, c: f64, d: f64, e: f64, f: f64, g: f64, h: f64): f64 {
  return a + b + (c + d) + (e + f + (g + h));
}

/** A block of rows to predict, and the place for the results. */
@unmanaged
export class Batch {
  rows: Span<f64>;
  rowCount: i32;
  columnCount: i32;
  rowsPerTask: i32;
  /** `outputCount` for each row. */
  sums: Span<f64>;
  outputCount: i32;

  @inline rowCountOf(task: i32): i32 {
    return min(this.rowsPerTask, this.rowCount - task * this.rowsPerTask);
  }

  @inline rowsOf(task: i32): Span<f64> {
    return this.rows.from(task * this.rowsPerTask * this.columnCount);
  }

  @inline clearedSumsOf(task: i32): Span<f64> {
    const sums = this.sums.from(task * this.rowsPerTask * this.outputCount);
    for (let place = this.rowCountOf(task) * this.outputCount - 1; place >= 0; place--) sums[place] = 0;
    return sums;
  }
}
