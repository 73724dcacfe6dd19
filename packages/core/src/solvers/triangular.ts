// Upper triangular matrices, square and row-major. A zero on the diagonal marks a column that was
// dropped as dependent: its unknown is 0, and the others are solved as if it were not there.
import { INVERSE_COLUMNS, InverseJob, invertPanel } from "../generated/solvers.js";
import { withArena } from "../runtime/lifetime.js";
import { dot } from "./vectors.js";

/** Overwrites b with the x of R x = b. A shorter b uses the leading part of R. */
export function solveUpper(triangle: Float64Array, size: number, b: Float64Array): Float64Array {
  for (let row = b.length - 1; row >= 0; row--) {
    const start = row * size;
    let rest = b[row];
    for (let column = row + 1; column < b.length; column++) rest -= triangle[start + column] * b[column];
    b[row] = triangle[start + row] === 0 ? 0 : rest / triangle[start + row];
  }
  return b;
}

/** Overwrites b with the x of Rᵀx = b. A shorter b uses the leading part of R. */
export function solveUpperTransposed(triangle: Float64Array, size: number, b: Float64Array): Float64Array {
  for (let row = 0; row < b.length; row++) {
    const start = row * size;
    const value = triangle[start + row] === 0 ? 0 : b[row] / triangle[start + row];
    b[row] = value;
    for (let column = row + 1; column < b.length; column++) b[column] -= triangle[start + column] * value;
  }
  return b;
}

/** R⁻¹, whose rows and columns are zero for dropped columns. */
export function invertUpper(triangle: Float64Array, size: number): Float64Array {
  return withArena((arena) => {
    const tasks = Math.ceil(size / INVERSE_COLUMNS);
    const panels = arena.allocate(Float64Array, tasks * INVERSE_COLUMNS * size);
    const job = arena.struct(InverseJob, { triangle: arena.copy(Float64Array, triangle), size, panels });
    arena.run(invertPanel, job, { tasks, nanoseconds: size ** 3 / 50 });
    const inverse = new Float64Array(size * size);
    for (let row = 0, { view } = panels; row < size; row++) {
      for (let column = row; column < size; column++) {
        const lane = column % INVERSE_COLUMNS;
        inverse[row * size + column] = view[(column - lane) * size + row * INVERSE_COLUMNS + lane];
      }
    }
    return inverse;
  });
}

/** The columns that were dropped. */
export function droppedColumns(triangle: Float64Array, size: number): number[] {
  const dropped: number[] = [];
  for (let column = 0; column < size; column++) if (triangle[column * (size + 1)] === 0) dropped.push(column);
  return dropped;
}

/**
 * Estimates how much solving with RᵀR magnifies rounding errors: the reciprocal of its least eigenvalue,
 * once its diagonal is scaled to ones. A few steps of inverse iteration come within a small factor.
 */
export function errorMagnification(triangle: Float64Array, size: number, order = size): number {
  const squares = new Float64Array(order);
  for (let row = 0; row < order; row++) {
    for (let column = row; column < order; column++) squares[column] += triangle[row * size + column] ** 2;
  }
  const lengths = squares.map(Math.sqrt);
  // Any start will do that has no pattern in common with the data.
  const vector = lengths.map((_, place) => Math.sin(1 + place * place));
  let growth = Math.sqrt(dot(vector, vector));
  for (let step = 0; step < 3 && growth > 0; step++) {
    for (let place = 0; place < order; place++) vector[place] *= lengths[place] / growth;
    solveUpper(triangle, size, solveUpperTransposed(triangle, size, vector));
    for (let place = 0; place < order; place++) vector[place] *= lengths[place];
    growth = Math.sqrt(dot(vector, vector));
  }
  return growth;
}
