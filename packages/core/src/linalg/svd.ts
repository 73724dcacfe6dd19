// Singular values and right singular vectors, layer by layer. If U holds the eigenvectors of A Aᵀ, the
// rows of UᵀA are σᵢ vᵢᵀ. Squaring blurs the small ones, so only the large are taken. The other rows are
// made orthogonal to those, and are decomposed again on their own scale. Rows are only ever combined
// with rows, so each column keeps its own precision, however different their sizes.

import { type Random, seededRandom } from "../math/random.js";
import { type Arena, UNCLEARED } from "../runtime/arena.js";
import { withArena } from "../runtime/lifetime.js";
import { Dense } from "./dense.js";
import { multiply, rowProducts } from "./product.js";
import { countResolved, type Decomposition, symmetricEigen, type VectorCount } from "./symmetricEigen.js";

/** A combination of rows is rounding error if each entry is below this share of its column's length. */
const ROUNDING = 1e-13;
/** Smaller sums of squares have lost digits to underflow. */
const LEAST_SQUARES = 1e-290;
/** A projection leaves 1e-11 at most of what it removes, so these span the range of a double. */
const MAX_PROJECTIONS = 30;
const MAX_ORTHONORMALIZATIONS = 8;

/**
 * The singular values of a row-major matrix, which it overwrites, and the leading right vectors. The work
 * grows with the cube of the rows, so reduce a tall matrix first. The squares must not overflow.
 *
 * A rule for `count` is given the squares of the values. A value that is only rounding error is given as 0.
 * Those after the wanted ones are estimates, with an error of 1e-16 σ₁² in their squares.
 */
export function svd(
  matrix: Dense,
  count: VectorCount = Math.min(matrix.rowCount, matrix.columnCount),
): Decomposition {
  return withArena((arena) => {
    const { values, found, rank } = leadingDirections(arena, matrix, count);
    // The vectors of zero values may be any that complete the basis.
    if (rank < found.rowCount) orthonormalize(found.rows(rank), found.rows(0, rank), seededRandom());
    return { values, vectors: found.cells.view.slice() };
  });
}

/** As `svd`, but the vectors stay in the arena, and those from `rank` on are left as zeros. */
function leadingDirections(
  arena: Arena,
  matrix: Dense,
  count: VectorCount,
): { values: Float64Array; found: Dense; rank: number } {
  const width = matrix.columnCount;
  let wanted = 0;
  let rank = 0;
  let layer = symmetricEigen(rowProducts(matrix), matrix.rowCount, (squares) => {
    wanted = typeof count === "number" ? count : count(squares);
    // All the rows are turned only if another layer will follow.
    return wanted <= countResolved(squares) ? wanted : squares.length;
  });
  const values = new Float64Array(Math.max(wanted, Math.min(matrix.rowCount, width)));
  const estimates: number[] = [];
  const found = Dense.allocate(arena, wanted, width);
  let spare = Dense.allocate(arena, layer.vectors.length / matrix.rowCount, width, UNCLEARED);
  let rest = matrix;
  let isRounding: ((row: Float64Array) => boolean) | undefined;

  while (layer.values[0] > LEAST_SQUARES) {
    const turned = combineRows(layer.vectors, rest, spare);
    const resolved = countResolved(layer.values);
    for (let row = 0; row < layer.values.length; row++) {
      const value = Math.sqrt(Math.max(0, layer.values[row]));
      if (rank === wanted) estimates.push(value);
      else if (row < resolved && !isRounding?.(turned.row(row))) {
        values[rank] = Math.min(value, values[rank - 1] ?? value);
        normalize(turned.row(row), found.row(rank++));
      }
    }
    if (rank === wanted || resolved === turned.rowCount) break;
    isRounding ??= roundingTest(turned);
    [rest, spare] = [turned.rows(resolved), rest];
    projectOutFully(rest, found.rows(0, rank));
    layer = symmetricEigen(rowProducts(rest), rest.rowCount);
  }
  values.set(estimates.slice(0, values.length - rank), rank);
  return { values, found, rank };
}

/** Gives the first rows of `into`, set to coefficients · rows. */
export function combineRows(coefficients: Float64Array, rows: Dense, into: Dense): Dense {
  const combined = into.rows(0, coefficients.length / rows.rowCount);
  withArena((arena) =>
    multiply(Dense.copy(arena, coefficients, combined.rowCount, rows.rowCount), rows, combined),
  );
  return combined;
}

function sumOfSquares(values: Float64Array): number {
  let total = 0;
  for (let place = 0; place < values.length; place++) total += values[place] * values[place];
  return total;
}

/** A vector of no length stays as it is. */
export function normalize(vector: Float64Array, into = vector): void {
  const factor = 1 / Math.sqrt(sumOfSquares(vector) || 1);
  for (let place = 0; place < vector.length; place++) into[place] = factor * vector[place];
}

function roundingTest(matrix: Dense): (row: Float64Array) => boolean {
  const squares = new Float64Array(matrix.columnCount);
  for (let row = 0; row < matrix.rowCount; row++) {
    const cells = matrix.row(row);
    for (let column = 0; column < squares.length; column++) squares[column] += cells[column] * cells[column];
  }
  return (row) => row.every((cell, column) => Math.abs(cell) <= ROUNDING * Math.sqrt(squares[column]));
}

/** Takes from each row its parts along the orthonormal rows of `basis`. Gives their sizes, rows × basis. */
export function projectOut(rows: Dense, basis: Dense): Float64Array {
  if (basis.rowCount === 0) return new Float64Array(0);
  return withArena((arena) => {
    const parts = Dense.allocate(arena, rows.rowCount, basis.rowCount, UNCLEARED);
    multiply(rows, basis.transposed, parts);
    multiply(parts, basis, rows, { factor: -1, accumulate: true });
    return parts.cells.view.slice();
  });
}

/** Projects again while a row loses more than it keeps, since what it keeps is then partly rounding error. */
export function projectOutFully(rows: Dense, basis: Dense): void {
  for (let pass = 0, isClean = false; pass < MAX_PROJECTIONS && !isClean; pass++) {
    const parts = projectOut(rows, basis);
    isClean = true;
    for (let row = 0; row < rows.rowCount && isClean; row++) {
      const lost = sumOfSquares(parts.subarray(row * basis.rowCount, (row + 1) * basis.rowCount));
      isClean = lost <= Math.max(LEAST_SQUARES, sumOfSquares(rows.row(row)));
    }
  }
}

/** Makes `rows` orthonormal, and orthogonal to `basis`. Random directions replace those that they lack. */
export function orthonormalize(rows: Dense, basis: Dense, random: Random): void {
  const { rowCount, columnCount } = rows;
  for (let pass = 0; pass < MAX_ORTHONORMALIZATIONS; pass++) {
    const lost = Math.sqrt(sumOfSquares(projectOut(rows, basis)));
    const values = withArena((arena) => {
      const { values, found, rank } = leadingDirections(arena, rows, rowCount);
      const vectors = found.cells.view;
      for (let place = rank * columnCount; place < vectors.length; place++)
        vectors[place] = random.uniform() - 0.5;
      rows.cells.view.set(vectors);
      return values;
    });
    // Rounding errors grow by the ratio of what there was to the least that is left.
    if (values[rowCount - 1] > Math.max(values[0] / 4, lost)) return;
  }
}
