// A = RᵀR in place, from R[i, j] = (A[i, j] - Σₖ R[k, i] R[k, j]) / R[i, i] over the rows k above i.
// The matrix is kept as panels of TILE columns, and starts as -A, so that `addTile` does the sums.
import { addTile, TILE } from "../linalg/tile";
import { Span } from "../span";

/** Rows are finished a band at a time. Once the band's corner is known, its panels are independent. */
export const BAND_ROWS: i32 = 32;

@unmanaged
export class CholeskyJob {
  panels: Span<f64>;
  /** A multiple of TILE. */
  size: i32;
  bandStart: i32;
  /** A column is dependent if its pivot is no greater than this. */
  pivotFloors: Span<f64>;
  /** 1 / R[i, i], or 0 for a dependent column. */
  reciprocals: Span<f64>;
}

/** Turns the tile whose corner is (top, left) into R. The tiles above it, and its rows' diagonal, are done. */
function factorTile(job: CholeskyJob, top: i32, left: i32): void {
  const diagonalPanel = job.panels.from(top * job.size);
  const panel = job.panels.from(left * job.size);
  const diagonal = diagonalPanel.from(top * TILE);
  const tile = panel.from(top * TILE);
  if (top > 0) addTile(diagonalPanel, panel, top, tile, TILE);
  for (let row = 0; row < TILE; row++) {
    const cells = tile.from(row * TILE);
    for (let above = 0; above < row; above++) {
      const factor = diagonal[above * TILE + row];
      for (let lane = 0; lane < TILE; lane++) cells[lane] += factor * tile[above * TILE + lane];
    }
    if (top === left) {
      const pivot = -cells[row];
      job.reciprocals[top + row] = pivot > job.pivotFloors[top + row] ? 1 / Math.sqrt(pivot) : 0;
    }
    for (let lane = 0; lane < TILE; lane++) cells[lane] *= -job.reciprocals[top + row];
  }
}

export function factorBandCorner(job: CholeskyJob): void {
  const end = min(job.size, job.bandStart + BAND_ROWS);
  for (let left = job.bandStart; left < end; left += TILE) {
    for (let top = job.bandStart; top <= left; top += TILE) factorTile(job, top, left);
  }
}

/** A task is one panel to the right of the corner. */
export function factorBandPanel(job: CholeskyJob, task: i32): void {
  const end = job.bandStart + BAND_ROWS;
  for (let top = job.bandStart; top < end; top += TILE) factorTile(job, top, end + task * TILE);
}
