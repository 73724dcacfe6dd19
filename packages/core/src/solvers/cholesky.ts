import { CholeskyJob, factorPanel, PANEL_ROWS, TILE, updatePanel } from "../generated/solvers.js";
import { withArena } from "../runtime/lifetime.js";
import { droppedColumns, solveUpper, solveUpperTransposed } from "./triangular.js";

/**
 * Overwrites a positive semidefinite matrix A (row-major; its lower triangle is not read) with the upper
 * triangular R of A = RᵀR. A column is dropped, and gets a row of zeros, if the columns before it leave no
 * more than the share `tolerance` of its diagonal entry. Gives the dropped columns.
 */
export function cholesky(matrix: Float64Array, size: number, tolerance = size * Number.EPSILON): number[] {
  withArena((arena) => {
    const padded = TILE * Math.ceil(size / TILE);
    const cells = arena.allocate(Float64Array, padded * padded);
    const pivotFloors = arena.allocate(Float64Array, padded);
    const job = arena.struct(CholeskyJob, { matrix: cells, size: padded, pivotFloors });
    const { view } = cells;
    for (let row = 0; row < size; row++) {
      for (let column = row; column < size; column++)
        view[row * padded + column] = matrix[row * size + column];
      pivotFloors.view[row] = tolerance * Math.abs(matrix[row * size + row]);
    }
    for (let start = 0; start < padded; start += PANEL_ROWS) {
      job.panelStart = start;
      const nanoseconds = (PANEL_ROWS * start * (padded - start)) / 8;
      if (start > 0) arena.run(updatePanel, job, { tasks: (padded - start) / TILE, nanoseconds });
      arena.run(factorPanel, job, { tasks: 1, nanoseconds: 0 });
    }
    matrix.fill(0);
    for (let row = 0; row < size; row++) {
      for (let column = row; column < size; column++)
        matrix[row * size + column] = view[row * padded + column];
    }
  });
  return droppedColumns(matrix, size);
}

/** Overwrites b with the x of RᵀR x = b. */
export function solveCholesky(triangle: Float64Array, size: number, b: Float64Array): Float64Array {
  return solveUpper(triangle, size, solveUpperTransposed(triangle, size, b));
}
