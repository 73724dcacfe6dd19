// The leading singular vectors of A by randomised block Krylov iteration (Musco and Musco, 2015): they
// follow from the eigenvectors of T, the smaller of A Aᵀ and AᵀA.

import { seededRandom } from "../math/random.js";
import { extent, powerOfTwoBelow } from "../math/statistics.js";
import { UNCLEARED } from "../runtime/arena.js";
import { withArena } from "../runtime/lifetime.js";
import { Dense } from "./dense.js";
import { basisCapacity, findLeadingVectors, type LanczosOptions, type Product } from "./lanczos.js";
import { multiply } from "./product.js";
import { normalize, orthonormalize, projectOut, projectOutFully, svd } from "./svd.js";
import type { Decomposition } from "./symmetricEigen.js";

/** Squaring blurs an eigenvalue of T below this share of the largest, so it is sought again once the larger are out of the way. */
const VISIBLE_SHARE = 1e-7;

/** A wider block needs more products in all. A narrower one costs as much, since reading the matrix is then the work. */
const BLOCK_SIZE = 4;

/** A matrix A that is known only by its products. Each row of `vectors` is a vector, and each row of `out` gets its image. */
export interface LinearOperator {
  readonly rowCount: number;
  readonly columnCount: number;
  /** A sparse one takes vectors with any strides, and is fastest if their entries are interleaved. */
  readonly isSparse?: boolean;
  /** x ↦ A x. */
  apply(vectors: Dense, out: Dense): void;
  /** y ↦ Aᵀ y. */
  applyTransposed(vectors: Dense, out: Dense): void;
}

/** A dense matrix as a `LinearOperator`. */
export function denseOperator(matrix: Dense): LinearOperator {
  return {
    rowCount: matrix.rowCount,
    columnCount: matrix.columnCount,
    apply: (vectors, out) => multiply(vectors, matrix.transposed, out),
    applyTransposed: (vectors, out) => multiply(vectors, matrix, out),
  };
}

/** About how many doubles `randomizedSvd` holds at once. */
export function randomizedSvdCells(rowCount: number, columnCount: number, count: number): number {
  const shorter = Math.min(rowCount, columnCount);
  return (
    (basisCapacity(shorter, count, BLOCK_SIZE) + count) * shorter +
    4 * count * Math.max(rowCount, columnCount)
  );
}

/**
 * The first `count` singular values, and their right vectors. The first `known` are final, and each round
 * seeks the others in what those leave of A. There is only one round unless the values span many powers of ten.
 */
export function randomizedSvd(
  matrix: LinearOperator,
  options: LanczosOptions,
): Decomposition & { converged: boolean } {
  const { count } = options;
  return withArena((arena) => {
    const left = Dense.allocate(arena, count, matrix.rowCount, UNCLEARED);
    const right = Dense.allocate(arena, count, matrix.columnCount, UNCLEARED);
    for (let known = 0; ; ) {
      const rest = known > 0 ? without(right.rows(0, known), matrix) : matrix;
      const converged = findImages(rest, left.rows(known), right.rows(known), options);
      if (known > 0 || matrix.rowCount > matrix.columnCount) replaceByBasis(left, known);
      // UᵀA has the same leading values and right vectors as A, and nothing in it is squared.
      matrix.applyTransposed(left, right);
      const { values, vectors } = svd(right);
      const blurred = values.findIndex((value) => (value / values[known]) ** 2 < VISIBLE_SHARE);
      if (!converged || blurred < 0 || values[blurred] === 0) return { values, vectors, converged };
      known = blurred;
      right.cells.view.set(vectors);
      matrix.apply(right.rows(0, known), left.rows(0, known));
    }
  });
}

/** A (I − VᵀV), for orthonormal rows V. A magnifies what a projection leaves along them, so there is always a second. */
function without(known: Dense, matrix: LinearOperator): LinearOperator {
  function purge(vectors: Dense): void {
    projectOut(vectors, known);
    projectOutFully(vectors, known);
  }
  return {
    rowCount: matrix.rowCount,
    columnCount: matrix.columnCount,
    apply: (vectors, out) =>
      withArena((arena) => {
        const copy = Dense.copy(arena, vectors.toArray(), vectors.rowCount, vectors.columnCount);
        purge(copy);
        matrix.apply(copy, out);
      }),
    applyTransposed(vectors, out) {
      matrix.applyTransposed(vectors, out);
      purge(out);
    },
  };
}

/** Gives the rows of `left` the directions of the leading left vectors, and tells whether they converged. */
function findImages(matrix: LinearOperator, left: Dense, spare: Dense, options: LanczosOptions): boolean {
  const isTall = matrix.rowCount > matrix.columnCount;
  const converged = findLeadingVectors(squareOf(matrix, isTall), isTall ? spare : left, BLOCK_SIZE, {
    ...options,
    count: left.rowCount,
  });
  if (isTall) matrix.apply(spare, left);
  return converged;
}

/** Makes the rows orthonormal. The first `known` keep their span. */
function replaceByBasis(rows: Dense, known: number): void {
  const random = seededRandom();
  for (let row = 0; row < rows.rowCount; row++) normalize(rows.row(row));
  if (known > 0) orthonormalize(rows.rows(0, known), rows.rows(0, 0), random);
  orthonormalize(rows.rows(known), rows.rows(0, known), random);
}

/** x ↦ T x, in a unit that the first block sets, so that the squares of the images are safe. */
function squareOf(matrix: LinearOperator, isTall: boolean): Product {
  const longer = Math.max(matrix.rowCount, matrix.columnCount);
  let unit: number | undefined;
  return (vectors, out) => {
    withArena((arena) => {
      const room = Dense.allocate(arena, vectors.rowCount, longer, UNCLEARED);
      const halfway = matrix.isSparse ? new Dense(room.cells, longer, vectors.rowCount).transposed : room;
      matrix[isTall ? "apply" : "applyTransposed"](vectors, halfway);
      matrix[isTall ? "applyTransposed" : "apply"](halfway, out);
    });
    const cells = out.cells.view.subarray(0, out.rowCount * out.columnCount);
    unit ??= powerOfTwoBelow(Math.max(extent(cells).max, -extent(cells).min));
    divide(cells, unit);
  };
}

function divide(cells: Float64Array, unit: number): void {
  const factor = 1 / unit;
  for (let place = 0; place < cells.length; place++) cells[place] *= factor;
}
