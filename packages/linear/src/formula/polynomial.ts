// Polynomials that are orthonormal over the training values, by Stieltjes' three-term recurrence:
//   norms[k + 1] · p[k + 1](u) = (u − shifts[k]) · p[k](u) − norms[k] · p[k − 1](u),   p[0] = 1 / norms[0]
// The variable u is standardised, so that timestamps lose nothing and no power overflows.

export interface PolynomialBasis {
  readonly shifts: readonly number[];
  readonly norms: readonly number[];
}

/** The right side of the recurrence. */
function raise(
  u: Float64Array,
  [before, last]: readonly Float64Array[],
  shift: number,
  norm: number,
): Float64Array {
  return u.map((value, row) => (value - shift) * last[row] - norm * before[row]);
}

const firstPair = (rowCount: number, norm: number): Float64Array[] => [
  new Float64Array(rowCount),
  new Float64Array(rowCount).fill(1 / norm),
];

/** `u` must have more than `degree` distinct values. */
export function learnBasis(u: Float64Array, degree: number): PolynomialBasis {
  const shifts: number[] = [];
  const norms = [Math.sqrt(u.length)];
  let pair = firstPair(u.length, norms[0]);
  for (let k = 0; k < degree; k++) {
    const last = pair[1];
    shifts.push(u.reduce((total, value, row) => total + value * last[row] * last[row], 0));
    const next = raise(u, pair, shifts[k], norms[k]);
    norms.push(Math.sqrt(next.reduce((total, value) => total + value * value, 0)));
    pair = [last, next.map((value) => value / norms[k + 1])];
  }
  return { shifts, norms };
}

/** The polynomials of degree 1 and up, at each of `u`. */
export function evaluateBasis(u: Float64Array, { shifts, norms }: PolynomialBasis): Float64Array[] {
  const polynomials = firstPair(u.length, norms[0]);
  for (const [k, shift] of shifts.entries()) {
    polynomials.push(raise(u, polynomials.slice(-2), shift, norms[k]).map((value) => value / norms[k + 1]));
  }
  return polynomials.slice(2);
}
