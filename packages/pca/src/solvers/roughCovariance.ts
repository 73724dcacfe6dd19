// For a few components of many rows: a covariance matrix with products of 32 bits, which takes half
// the time. Its result is kept only if perturbation theory says that the rounding has hardly moved it.
import { sum } from "@ml/core/authoring";
import { type Decomposition, roughGram, symmetricEigen } from "@ml/core/linalg";
import { scaledVariances } from "../columns.js";
import { isShare } from "../options.js";
import { covarianceOf, rescaled } from "./covariance.js";
import type { Problem, Solution } from "./problem.js";

/** Fewer rows leave too little to gain, and too few roundings to cancel one another. */
const MIN_ROWS = 2 ** 15;
/** With fewer columns, reading them is most of the work. With more, the tasks' squares outgrow the cache. */
const MIN_WIDTH = 32;
const MAX_WIDTH = 320;
/** Among more components, two are usually too close to be told apart. */
const MAX_COMPONENTS = 16;
/** For a component's entries, and relative to a variance. */
const TOLERANCE = 1e-7;
/** The estimate of a component's turn is cautious, and a turn is spread over many entries. */
const MAX_TURN = 10 * TOLERANCE;
/** A sum of squares with a larger relative error has overflowed or underflowed. */
const MAX_ERROR = 1e-5;
/** The largest of many normal errors is about 2.5 times the usual one. */
const USUAL_SHARE_OF_LARGEST = 0.4;

/** Gives nothing if the problem does not suit, or if the result is not precise enough. */
export function tryRoughCovariance(problem: Problem): Solution | undefined {
  const { rows, weights, options } = problem;
  const { nComponents: count } = options;
  const { width } = rows.design;
  if (count === null || isShare(count) || count > MAX_COMPONENTS || weights) return undefined;
  if (rows.rowCount < MIN_ROWS || width < MIN_WIDTH || width > MAX_WIDTH) return undefined;

  const gram = roughGram(rows, { width, onRows: (done) => problem.report(done, rows.rowCount) });
  if (!(gram.error < MAX_ERROR)) return undefined;
  const { covariance, columns } = covarianceOf(gram, problem);
  const found = symmetricEigen(rescaled(covariance, columns.scales), width, count);
  const variances = scaledVariances(columns);
  const noise = USUAL_SHARE_OF_LARGEST * gram.error;
  if (!isPrecise(found, variances, noise)) return undefined;
  const valueError = gram.error * Math.max(...variances);
  return { ...found, columns, valueError, solver: "covarianceEigh", converged: true };
}

/**
 * An error E turns the eigenvector v toward another, u, by uᵀE v / (the gap between their eigenvalues).
 * Entry (i, j) of E is at most about noise · σᵢσⱼ, so uᵀE v is about noise times the sizes of the columns in u and in v.
 */
function isPrecise({ values, vectors }: Decomposition, variances: Float64Array, noise: number): boolean {
  const width = variances.length;
  const count = vectors.length / width;
  const largest = Math.max(...variances);
  for (let place = 0; place < count; place++) {
    const own = sum(variances.map((variance, column) => variance * vectors[place * width + column] ** 2));
    // Copies of a column share their errors, which then add up to the eigenvalue's size.
    const coupling = noise * Math.sqrt(largest * Math.max(own, values[place]));
    if (!(coupling < MAX_TURN * (values[place] - values[place + 1]))) return false;
  }
  // The variance that is left over is reported too.
  return noise * largest < TOLERANCE * sum(values.subarray(count));
}
