// A = RᵀR in place, a panel of rows at a time: subtract what the finished rows explain, then factor the panel.
import { Span } from "../span";
import { Vector } from "../vectorMath";
import { Run } from "./runs";

export const TILE: i32 = 4;
export const PANEL_ROWS: i32 = 32;

@unmanaged
export class CholeskyJob {
  /** Square and row-major. Only the upper triangle means anything. */
  matrix: Span<f64>;
  /** A multiple of TILE. */
  size: i32;
  panelStart: i32;
  /** A column is dependent if its pivot is no greater than this. */
  pivotFloors: Span<f64>;
}

function subtractPairs(cells: Span<f64>, low: v128, high: v128): void {
  cells.setVector(0, f64x2.sub(cells.vector(0), low));
  cells.setVector(2, f64x2.sub(cells.vector(2), high));
}

/** A[i, j] -= Σₖ R[k, i] R[k, j] over the finished rows k, for a 4 × 4 tile that is summed in registers. */
function updateTile(job: CholeskyJob, row: i32, column: i32): void {
  const size = job.size;
  let left = job.matrix.from(row);
  let right = job.matrix.from(column);
  let low0 = f64x2.splat(0);
  let low1 = low0;
  let low2 = low0;
  let low3 = low0;
  let high0 = low0;
  let high1 = low0;
  let high2 = low0;
  let high3 = low0;
  let remaining = job.panelStart;
  do {
    const low = right.vector(0);
    const high = right.vector(2);
    let factor = f64x2.splat(left[0]);
    low0 = Vector.line(low0, factor, low);
    high0 = Vector.line(high0, factor, high);
    factor = f64x2.splat(left[1]);
    low1 = Vector.line(low1, factor, low);
    high1 = Vector.line(high1, factor, high);
    factor = f64x2.splat(left[2]);
    low2 = Vector.line(low2, factor, low);
    high2 = Vector.line(high2, factor, high);
    factor = f64x2.splat(left[3]);
    low3 = Vector.line(low3, factor, low);
    high3 = Vector.line(high3, factor, high);
    left = left.from(size);
    right = right.from(size);
  } while (--remaining > 0);
  const corner = job.matrix.from(row * size + column);
  subtractPairs(corner, low0, high0);
  subtractPairs(corner.from(size), low1, high1);
  subtractPairs(corner.from(2 * size), low2, high2);
  subtractPairs(corner.from(3 * size), low3, high3);
}

/** A task is a strip of the panel, TILE columns wide. The first panel needs no update. */
export function updatePanel(job: CholeskyJob, task: i32): void {
  const column = job.panelStart + task * TILE;
  const end = min(job.panelStart + PANEL_ROWS, column + TILE);
  for (let row = job.panelStart; row < end; row += TILE) updateTile(job, row, column);
}

export function factorPanel(job: CholeskyJob): void {
  const size = job.size;
  const end = min(size, job.panelStart + PANEL_ROWS);
  for (let pivot = job.panelStart; pivot < end; pivot++) {
    const pivotRow = job.matrix.from(pivot * size);
    const scale: f64 = pivotRow[pivot] > job.pivotFloors[pivot] ? 1 / Math.sqrt(pivotRow[pivot]) : 0;
    for (let column = pivot; column < size; column++) pivotRow[column] *= scale;
    for (let row = pivot + 1; row < end; row++) {
      const first = row & -TILE;
      Run.addMultiple(
        job.matrix.from(row * size + first),
        -pivotRow[row],
        pivotRow.from(first),
        size - first,
      );
    }
  }
}
