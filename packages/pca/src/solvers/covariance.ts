// For more rows than columns: one pass makes the covariance matrix C, and X is never copied.
//
// The eigenvalues of C are exact only to 1e-16 of the largest. If a smaller component is wanted, the
// solver finds a root R of C (RᵀR = C) that has not lost it, and takes the singular values of that.
import { withArena } from "@ml/core/authoring";
import {
  countResolved,
  type Decomposition,
  Dense,
  gram,
  multiply,
  svd,
  symmetricEigen,
} from "@ml/core/linalg";
import { type Columns, withScales } from "../columns.js";
import { projectBlocks } from "../projection.js";
import { columnsFrom, componentCount, type Problem, type Solution, squared } from "./problem.js";

export function solveByCovariance(problem: Problem): Solution {
  const { rows, weights, totalWeight } = problem;
  const { width } = rows.design;
  const onRows = (done: number) => problem.report(done, rows.rowCount);
  const { products, origin, offsets } = gram(rows, { width, weights, onRows });
  const covariance = products.map((product) => product / totalWeight);
  const columns = columnsFrom({ origin, offsets, variances: diagonalOf(covariance, width) }, problem);

  const count = componentCount(problem, columns);
  let found: Decomposition = symmetricEigen(rescaled(covariance, columns.scales), width, (values) => {
    const wanted = typeof count === "number" ? count : count(values);
    return wanted <= countResolved(values) ? wanted : 0;
  });
  if (found.vectors.length === 0) {
    const root = preciseRoot(problem, covariance, columns);
    found = squared(withArena((arena) => svd(Dense.copy(arena, root, width, width), count)));
  }
  return { ...found, columns, solver: "covarianceEigh", converged: true };
}

function diagonalOf(square: Float64Array, size: number): Float64Array {
  return new Float64Array(size).map((_, place) => square[place * size + place]);
}

/** The covariance of columns divided by `scales`. */
function rescaled(covariance: Float64Array, scales: Float64Array): Float64Array {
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
  );
  // A constant column is then no weak direction, and its deviation of 0 still removes it from the root.
  for (let place = 0; place < size; place++) correlation[place * size + place] = 1;
  return { ...symmetricEigen(correlation, size), deviations };
}

/** √Λ Wᵀ. Rounding can make an eigenvalue negative. */
function rootOf({ values, vectors }: Decomposition): Float64Array {
  return vectors.map(
    (entry, place) => entry * Math.sqrt(Math.max(0, values[Math.floor(place / values.length)])),
  );
}

function scaleColumns(matrix: Float64Array, factors: Float64Array): Float64Array {
  return matrix.map((entry, place) => entry * factors[place % factors.length]);
}

/** Nearly collinear columns leave weak directions even in the correlation matrix. A second pass measures the rows along those. */
function preciseRoot(problem: Problem, covariance: Float64Array, columns: Columns): Float64Array {
  const { width } = problem.rows.design;
  const correlation = correlationEigen(covariance, width);
  const root = rootOf(correlation);
  const strongCount = countResolved(correlation.values);
  const weakCount = width - strongCount;
  if (weakCount > 0) {
    const weakAxes = correlation.vectors.subarray(strongCount * width);
    const weak = correlationEigen(covarianceAlong(problem, weakAxes, withScales(columns, true)), weakCount);
    withArena((arena) => {
      const weakRoot = Dense.copy(arena, scaleColumns(rootOf(weak), weak.deviations), weakCount, weakCount);
      const weakRows = Dense.allocate(arena, weakCount, width);
      multiply(weakRoot, Dense.copy(arena, weakAxes, weakCount, width), weakRows);
      root.set(weakRows.cells.view, strongCount * width);
    });
  }
  return scaleColumns(
    root,
    correlation.deviations.map((deviation, column) => deviation / columns.scales[column]),
  );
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
