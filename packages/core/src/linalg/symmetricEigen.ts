// The symmetric QR algorithm (Golub and Van Loan, Matrix Computations, §8.3): reflections make the
// matrix tridiagonal, and rotations make that diagonal. Both are recorded, and replayed for the vectors.
import {
  BUNDLE,
  EigenvectorJob,
  findEigenvectors,
  ReductionJob,
  reflectRow,
  Sweep,
  updateRows,
} from "../generated/linalg.js";
import { indexes } from "../math/indexes.js";
import { powerOfTwoBelow } from "../math/statistics.js";
import type { Arena } from "../runtime/arena.js";
import type { Span } from "../runtime/heap.js";
import { withArena } from "../runtime/lifetime.js";

/** Wilkinson's shift always converges, and takes about two. */
const MAX_SWEEPS_PER_VALUE = 30;
const MAX_SHARES = 8;
const ROWS_PER_SHARE = 96;

/**
 * Every eigenvalue has an error of about 1e-16 times the largest. Those above this share of
 * the largest therefore have 11 digits, and the others must be found in another way.
 */
export const RESOLVED_SHARE = 1e-5;

/** How many of the descending eigenvalues are above `RESOLVED_SHARE` of the first. */
export function countResolved(values: Float64Array): number {
  return values.findLastIndex((value) => value > RESOLVED_SHARE * values[0]) + 1;
}

/** How many vectors are wanted, or a rule that decides it from the descending eigenvalues. */
export type VectorCount = number | ((eigenvalues: Float64Array) => number);

export interface Decomposition {
  /** Descending. */
  readonly values: Float64Array;
  /** Orthonormal vectors for the first values, one after another. */
  readonly vectors: Float64Array;
}

interface Tridiagonal {
  readonly diagonal: Float64Array;
  readonly offDiagonal: Float64Array;
}

/** All the eigenvalues of a symmetric matrix, and the leading vectors. Only the lower triangle is read. */
export function symmetricEigen(matrix: Float64Array, size: number, count: VectorCount = size): Decomposition {
  const unit = powerOfTwoBelow(largestEntry(matrix, size));
  return withArena((arena) => {
    const stride = BUNDLE * Math.ceil(size / BUNDLE);
    const reflections = arena.allocate(Float64Array, (size + 1) * stride);
    const cells = reflections.view;
    for (let row = 0; row < size; row++) {
      for (let column = 0; column <= row; column++)
        cells[row * stride + column] = matrix[row * size + column] / unit;
    }
    const tridiagonal = reduceToTridiagonal(arena, reflections, size, stride);
    const job = arena.struct(EigenvectorJob, { size, reflections, stride });
    diagonalize(arena, tridiagonal, job);

    const { diagonal } = tridiagonal;
    const axes = indexes(size).sort((a, b) => diagonal[b] - diagonal[a] || a - b);
    const values = diagonal.map((_, place) => diagonal[axes[place]] * unit);
    const wanted = typeof count === "number" ? count : count(values);
    return { values, vectors: replay(arena, job, axes.subarray(0, wanted)) };
  });
}

function largestEntry(matrix: Float64Array, size: number): number {
  let largest = 0;
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++)
      largest = Math.max(largest, Math.abs(matrix[row * size + column]));
  }
  if (!Number.isFinite(largest)) throw new RangeError("A matrix to decompose holds NaN, or has overflowed.");
  return largest;
}

function reduceToTridiagonal(
  arena: Arena,
  matrix: Span<Float64Array>,
  size: number,
  stride: number,
): Tridiagonal {
  const [diagonal, offDiagonal, partner] = [0, 1, 2].map(() => arena.allocate(Float64Array, size));
  const shares = arena.allocate(Float64Array, MAX_SHARES * stride);
  const job = arena.struct(ReductionJob, { matrix, stride, diagonal, offDiagonal, partner, shares });
  for (let row = size - 1; row >= 0; row--) {
    job.row = row;
    arena.run(reflectRow, job, { tasks: 1, nanoseconds: 0 });
    // A power of two, so that a row stays with the same core for many steps.
    job.shareCount = Math.min(MAX_SHARES, powerOfTwoBelow(Math.max(1, row / ROWS_PER_SHARE)));
    arena.run(updateRows, job, { tasks: job.shareCount, nanoseconds: (row * row) / 3 });
  }
  return { diagonal: diagonal.view.slice(), offDiagonal: offDiagonal.view.slice() };
}

/** Sweeps the last block that has no negligible off-diagonal entry, until there is none. The job gets the sweeps. */
function diagonalize(arena: Arena, tridiagonal: Tridiagonal, job: EigenvectorJob): void {
  const { offDiagonal } = tridiagonal;
  const size = offDiagonal.length;
  // The matrix was scaled to a largest entry of about 1.
  const isCoupled = (place: number) => place >= 0 && Math.abs(offDiagonal[place]) > Number.EPSILON / 2;
  let previous: Sweep | undefined;
  for (let last = size - 1; last > 0; last--) {
    while (isCoupled(last - 1)) {
      if (++job.sweepCount > MAX_SWEEPS_PER_VALUE * size)
        throw new Error("The eigenvalues did not converge.");
      let first = last - 1;
      while (isCoupled(first - 1)) first--;
      const rotations = arena.allocate(Float64Array, 2 * (last - first), { cleared: false });
      sweepBlock(tridiagonal, first, last, rotations.view);
      previous = arena.struct(Sweep, {
        first,
        count: last - first,
        rotations,
        ...(previous && { previous }),
      });
      job.lastSweep = previous;
    }
  }
}

/** One implicit QR step: the first rotation, chosen by the shift, makes a bulge, and the others chase it out. */
function sweepBlock(
  { diagonal, offDiagonal }: Tridiagonal,
  first: number,
  last: number,
  rotations: Float64Array,
): void {
  // Wilkinson's shift: the eigenvalue of the last 2 × 2 block that is nearer to its corner.
  const half = (diagonal[last - 1] - diagonal[last]) / 2;
  const coupling = offDiagonal[last - 1] ** 2;
  const shift = diagonal[last] - coupling / (half + (half < 0 ? -1 : 1) * Math.sqrt(half * half + coupling));

  let kept = diagonal[first] - shift;
  let bulge = offDiagonal[first];
  for (let place = first; place < last; place++) {
    const length = Math.sqrt(kept * kept + bulge * bulge);
    const cosine = length > 0 ? kept / length : 1;
    const sine = length > 0 ? bulge / length : 0;
    rotations[2 * (place - first)] = cosine;
    rotations[2 * (place - first) + 1] = sine;
    if (place > first) offDiagonal[place - 1] = length;
    const turned = sine * (diagonal[place + 1] - diagonal[place]) + 2 * cosine * offDiagonal[place];
    diagonal[place] += sine * turned;
    diagonal[place + 1] -= sine * turned;
    kept = cosine * turned - offDiagonal[place];
    bulge = sine * offDiagonal[place + 1];
    if (place + 1 < last) offDiagonal[place + 1] *= cosine;
  }
  offDiagonal[last - 1] = kept;
}

function replay(arena: Arena, job: EigenvectorJob, axes: Int32Array): Float64Array {
  const { size } = job;
  const count = axes.length;
  const vectors = arena.allocate(Float64Array, count * size, { cleared: false });
  const scratch = arena.allocate(Float64Array, arena.threadCount * size * BUNDLE, { cleared: false });
  Object.assign(job, { axes: arena.copy(Int32Array, axes), count, vectors, scratch });
  arena.run(findEigenvectors, job, {
    tasks: Math.ceil(count / BUNDLE),
    nanoseconds: (count * size * size) / 2,
  });
  return vectors.view.slice();
}
