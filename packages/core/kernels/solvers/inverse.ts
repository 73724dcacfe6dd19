// The inverse of an upper triangular R, by back substitution on several columns of the identity at once.
import { Span } from "../span";
import { Vector } from "../vectorMath";

export const INVERSE_COLUMNS: i32 = 8;

@unmanaged
class InverseJob {
  /** Row-major. A zero on the diagonal marks a dropped column. */
  triangle: Span<f64>;
  size: i32;
  /** Panels of `size` rows and INVERSE_COLUMNS columns. They start as zeros. */
  panels: Span<f64>;
}

/** A task is one panel. */
export function invertPanel(job: InverseJob, task: i32): void {
  const left = task * INVERSE_COLUMNS;
  const end = min(job.size, left + INVERSE_COLUMNS);
  const panel = job.panels.from(left * job.size);
  for (let row = end - 1; row >= 0; row--) {
    const factors = job.triangle.from(row * job.size);
    if (factors[row] === 0) continue;
    const cells = panel.from(row * INVERSE_COLUMNS);
    if (row >= left) cells[row - left] = 1;
    let first = cells.vector(0);
    let second = cells.vector(2);
    let third = cells.vector(4);
    let fourth = cells.vector(6);
    for (let below = row + 1; below < end; below++) {
      const factor = f64x2.splat(-factors[below]);
      const solved = panel.from(below * INVERSE_COLUMNS);
      first = Vector.line(first, factor, solved.vector(0));
      second = Vector.line(second, factor, solved.vector(2));
      third = Vector.line(third, factor, solved.vector(4));
      fourth = Vector.line(fourth, factor, solved.vector(6));
    }
    const pivot = f64x2.splat(factors[row]);
    cells.setVector(0, f64x2.div(first, pivot));
    cells.setVector(2, f64x2.div(second, pivot));
    cells.setVector(4, f64x2.div(third, pivot));
    cells.setVector(6, f64x2.div(fourth, pivot));
  }
}
