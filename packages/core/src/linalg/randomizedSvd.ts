// The leading singular vectors by randomised block Krylov iteration (Musco and Musco, 2015). With T the
// smaller of A Aᵀ and AᵀA, and Ω a random block, they are sought in the span of Ω, TΩ, T²Ω, …, which
// holds them long before the last block alone does. The basis grows until the residuals are small.
import { type Random, seededRandom } from "../math/random.js";
import { extent, powerOfTwoBelow } from "../math/statistics.js";
import type { Arena } from "../runtime/arena.js";
import { withArena } from "../runtime/lifetime.js";
import { Dense } from "./dense.js";
import { multiply, padToTiles, rowProducts } from "./product.js";
import { combineRows, orthonormalize, projectOut, svd } from "./svd.js";
import { type Decomposition, symmetricEigen } from "./symmetricEigen.js";

/** Narrower blocks cost as much, since reading A is then the work. */
const MIN_BLOCK = 8;
/** No residual falls far below this share of the largest eigenvalue. */
const ROUNDING = 1e-14;
/** An eigenvalue of T below this share of the largest cannot be told to have converged. */
const VISIBLE_SHARE = 1e-10;

/** A matrix A that is known only by its products. Each row of `vectors` is a vector, and each row of `out` gets its image. */
export interface LinearOperator {
  readonly rowCount: number;
  readonly columnCount: number;
  /** x ↦ A x. */
  apply(vectors: Dense, out: Dense): void;
  /** y ↦ Aᵀ y. */
  applyTransposed(vectors: Dense, out: Dense): void;
}

export function denseOperator(matrix: Dense): LinearOperator {
  return {
    rowCount: matrix.rowCount,
    columnCount: matrix.columnCount,
    apply: (vectors, out) => multiply(vectors, matrix.transposed, out),
    applyTransposed: (vectors, out) => multiply(vectors, matrix, out),
  };
}

export interface RandomizedSvdOptions {
  /** At most the smaller side of A. */
  readonly count: number;
  /** It stops once |T u − σ² u| ≤ tolerance · σ² for each vector u. */
  readonly tolerance: number;
  /** The most blocks in the basis. Each costs a product with A and one with Aᵀ. */
  readonly maxSteps: number;
  readonly seed: number;
  /** Called after each step. It may throw. */
  readonly onStep?: (completed: number) => void;
}

/** How many vectors a step multiplies. With at least `count`, no copy of a repeated value is missed. */
export function krylovBlockSize(count: number): number {
  return Math.max(MIN_BLOCK, padToTiles(count));
}

/** The first `count` singular values, and their right vectors. */
export function randomizedSvd(
  matrix: LinearOperator,
  options: RandomizedSvdOptions,
): Decomposition & { converged: boolean } {
  const { rowCount, columnCount } = matrix;
  const { count } = options;
  return withArena((arena) => {
    const search = searchKrylovSpace(arena, matrix, options);
    let left = search.vectors;
    if (rowCount > columnCount) {
      left = Dense.allocate(arena, count, rowCount);
      matrix.apply(search.vectors, left);
      left.cells.view.set(svd(left).vectors);
    }
    // UᵀA has the same leading values and right vectors as A, and nothing in it is squared.
    const reduced = Dense.allocate(arena, count, columnCount);
    matrix.applyTransposed(left, reduced);
    const { values, vectors } = svd(reduced);
    const areVisible = values.every((value) => value === 0 || (value / values[0]) ** 2 > VISIBLE_SHARE);
    return { values, vectors, converged: search.converged && areVisible };
  });
}

/** x ↦ T x, in a unit that the first block sets, so that the squares of the images are safe. */
function squareOf(
  arena: Arena,
  matrix: LinearOperator,
  blockSize: number,
): (vectors: Dense, out: Dense) => void {
  const isTall = matrix.rowCount > matrix.columnCount;
  const halfway = Dense.allocate(arena, blockSize, Math.max(matrix.rowCount, matrix.columnCount));
  let unit: number | undefined;
  return (vectors, out) => {
    const middle = halfway.rows(0, vectors.rowCount);
    matrix[isTall ? "apply" : "applyTransposed"](vectors, middle);
    matrix[isTall ? "applyTransposed" : "apply"](middle, out);
    const cells = out.cells.view.subarray(0, out.rowCount * out.columnCount);
    unit ??= powerOfTwoBelow(Math.max(extent(cells).max, -extent(cells).min));
    for (let place = 0; place < cells.length; place++) cells[place] /= unit;
  };
}

/** The leading eigenvectors of T, by block Lanczos with full reorthogonalisation. */
function searchKrylovSpace(arena: Arena, matrix: LinearOperator, options: RandomizedSvdOptions) {
  const { count, tolerance, maxSteps } = options;
  const dimension = Math.min(matrix.rowCount, matrix.columnCount);
  const blockSize = Math.min(dimension, krylovBlockSize(count));
  const capacity = Math.min(dimension, maxSteps * blockSize);
  const random = seededRandom(options.seed);
  const applySquare = squareOf(arena, matrix, blockSize);
  const basis = Dense.allocate(arena, capacity, dimension, { cleared: false });
  const images = Dense.allocate(arena, blockSize, dimension);
  // The rows of Q T Qᵀ, as far as its diagonal, where Q is the basis.
  const projected: Float64Array[] = [];

  for (let step = 1, size = 0, nextCheck = 1; ; step++) {
    const block = appendBlock(basis, size, images, random);
    size += block.rowCount;
    const remainders = images.rows(0, block.rowCount);
    applySquare(block, remainders);
    const parts = projectOut(remainders, basis.rows(0, size));
    for (let row = 0; row < block.rowCount; row++)
      projected.push(parts.subarray(row * size, (row + 1) * size));
    options.onStep?.(step);
    if (step < nextCheck && size < capacity) continue;

    // A check costs the cube of the size, so they thin out.
    nextCheck = step + Math.ceil(step / 10);
    const ritz = symmetricEigen(squareFrom(projected), size, count);
    const converged = size === dimension || haveConverged(ritz, remainders, tolerance);
    if (converged || size === capacity) {
      return { converged, vectors: combineRows(ritz.vectors, basis.rows(0, size), images) };
    }
  }
}

/** Extends the first `size` rows of the basis by the span of `images`, or as much of it as fits. */
function appendBlock(basis: Dense, size: number, images: Dense, random: Random): Dense {
  const block = basis.rows(size, Math.min(basis.rowCount, size + images.rowCount));
  block.cells.view.set(images.cells.view.subarray(0, block.rowCount * block.columnCount));
  orthonormalize(block, basis.rows(0, size), random);
  return block;
}

function squareFrom(rows: readonly Float64Array[]): Float64Array {
  const square = new Float64Array(rows.length ** 2);
  for (const [place, row] of rows.entries()) square.set(row, place * rows.length);
  return square;
}

/** T maps every block but the last into the basis, so a vector's residual is its last coefficients times the remainders. */
function haveConverged({ values, vectors }: Decomposition, remainders: Dense, tolerance: number): boolean {
  const size = values.length;
  const blockSize = remainders.rowCount;
  const products = rowProducts(remainders);
  for (let place = 0; place < vectors.length / size; place++) {
    const last = vectors.subarray((place + 1) * size - blockSize, (place + 1) * size);
    let squares = 0;
    for (let row = 0; row < blockSize; row++) {
      for (let column = 0; column <= row; column++) {
        squares += (column < row ? 2 : 1) * last[row] * last[column] * products[row * blockSize + column];
      }
    }
    if (squares > Math.max(tolerance * values[place], ROUNDING * values[0]) ** 2) return false;
  }
  return true;
}
