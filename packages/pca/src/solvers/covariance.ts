// For more rows than columns: one pass makes the covariance matrix C, and X is never copied.
//
// The eigenvalues of C are exact only to 1e-16 of the largest. If a smaller component is wanted, the
// solver finds a root R of C (RᵀR = C) that has not lost it, and takes the singular values of that.
import { withArena } from "@ml/core/authoring";
import {
  countResolved,
  type Decomposition,
  Dense,
  type Gram,
  gram,
  multiply,
  svd,
  symmetricEigen,
  type VectorCount,
} from "@ml/core/linalg";
import { type Columns, scaledVariances, withScales } from "../columns.js";
import { projectBlocks } from "../projection/dense.js";
import { columnsFrom, componentCount, type Problem, type Solution, squared } from "./problem.js";

export function solveByCovariance(problem: Problem): Solution {
  const { rows, weights } = problem;
  const { width } = rows.design;
  const onRows = (done: number) => problem.report(done, rows.rowCount);
  const { covariance, columns, moments } = covarianceOf(gram(rows, { width, weights, onRows }), problem);
  const count = componentCount(problem, columns);
  const found =
    resolvedEigen(covariance, columns, count) ??
    squared(
      withArena((arena) =>
        svd(Dense.copy(arena, preciseRoot(problem, covariance, columns), width, width), count),
      ),
    );
  return { ...found, columns, moments, solver: "covarianceEigh", converged: true };
}

function covarianceOf({ products: covariance, size, means, origin, offsets }: Gram, problem: Problem) {
  divide(covariance, problem.totalWeight);
  const moments = { origin, offsets, variances: diagonalOf(covariance, size) };
  if (!problem.centered) addOuterProduct(covariance, means);
  return { covariance, ...columnsFrom(moments, problem) };
}

function divide(cells: Float64Array, divisor: number): void {
  for (let place = 0; place < cells.length; place++) cells[place] /= divisor;
}

function addOuterProduct(square: Float64Array, vector: Float64Array): void {
  for (let row = 0, place = 0; row < vector.length; row++) {
    for (let column = 0; column < vector.length; column++) square[place++] += vector[row] * vector[column];
  }
}

/** The eigenvalues of C itself, if they are precise enough for all the wanted components. */
function resolvedEigen(
  covariance: Float64Array,
  columns: Columns,
  count: VectorCount,
): Decomposition | undefined {
  // The diagonal can tell at no cost that they are unlikely to be.
  if (typeof count === "number" && count > countResolved(scaledVariances(columns).sort().reverse()))
    return undefined;
  const found = symmetricEigen(rescaled(covariance, columns.scales), columns.scales.length, (values) => {
    const wanted = typeof count === "number" ? count : count(values);
    return wanted <= countResolved(values) ? wanted : 0;
  });
  return found.vectors.length > 0 ? found : undefined;
}

function diagonalOf(square: Float64Array, size: number): Float64Array {
  return new Float64Array(size).map((_, place) => square[place * size + place]);
}

/** The covariance of columns divided by `scales`. */
function rescaled(covariance: Float64Array, scales: Float64Array): Float64Array {
  if (scales.every((scale) => scale === 1)) return covariance;
  const size = scales.length;
  const result = new Float64Array(size * size);
  for (let row = 0, place = 0; row < size; row++) {
    for (let column = 0; column < size; column++, place++)
      result[place] = covariance[place] / (scales[row] * scales[column]);
  }
  return result;
}

/**
 * With the deviations D and the correlation matrix W Λ Wᵀ, a root of the covariance is √Λ Wᵀ D. Unlike
 * the covariance, the correlation does not suffer from columns of different sizes.
 */
function correlationEigen(covariance: Float64Array, size: number) {
  const deviations = diagonalOf(covariance, size).map(Math.sqrt);
  const correlation = rescaled(
    covariance,
    deviations.map((deviation) => deviation || 1),
  ).slice();
  // A constant column is then no weak direction, and its deviation of 0 still removes it from the root.
  for (let place = 0; place < size; place++) correlation[place * size + place] = 1;
  return { ...symmetricEigen(correlation, size), deviations };
}

/** √Λ Wᵀ D. Rounding can make an eigenvalue negative. */
function rootOf({ values, vectors }: Decomposition, columnFactors: Float64Array): Float64Array {
  const root = new Float64Array(vectors.length);
  for (let row = 0, place = 0; row < values.length; row++) {
    const length = Math.sqrt(Math.max(0, values[row]));
    for (let column = 0; column < values.length; column++, place++)
      root[place] = length * vectors[place] * columnFactors[column];
  }
  return root;
}

/** Nearly collinear columns leave weak directions even in the correlation matrix. A second pass measures the rows along those. */
function preciseRoot(problem: Problem, covariance: Float64Array, columns: Columns): Float64Array {
  const { width } = problem.rows.design;
  const correlation = correlationEigen(covariance, width);
  const deviations = scaledVariances(columns).map(Math.sqrt);
  const root = rootOf(correlation, deviations);
  const strongCount = countResolved(correlation.values);
  const weakCount = width - strongCount;
  if (weakCount === 0) return root;

  const weakAxes = correlation.vectors.subarray(strongCount * width);
  const weak = correlationEigen(covarianceAlong(problem, weakAxes, withScales(columns, true)), weakCount);
  withArena((arena) => {
    const weakRoot = Dense.copy(arena, rootOf(weak, weak.deviations), weakCount, weakCount);
    const scaledAxes = weakAxes.map((entry, place) => entry * deviations[place % width]);
    const weakRows = Dense.allocate(arena, weakCount, width);
    multiply(weakRoot, Dense.copy(arena, scaledAxes, weakCount, width), weakRows);
    weakRows.copyInto(root, strongCount * width);
  });
  return root;
}

function covarianceAlong(
  { rows, weights, totalWeight, report }: Problem,
  axes: Float64Array,
  columns: Columns,
): Float64Array {
  const count = axes.length / rows.design.width;
  const covariance = new Float64Array(count * count);
  projectBlocks({ columns, axes, width: rows.design.width }, rows, (images, start) => {
    const ownWeights = weights?.subarray(start, start + images.rowCount);
    const { products } = gram(images, { width: count, weights: ownWeights, centered: false });
    for (let place = 0; place < products.length; place++) covariance[place] += products[place] / totalWeight;
    report(rows.rowCount, rows.rowCount);
  });
  return covariance;
}
