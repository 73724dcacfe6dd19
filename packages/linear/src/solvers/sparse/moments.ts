import type { SparseMatrix } from "@ml/core";
import { indexes, withArena } from "@ml/core/authoring";
import { Dense, type Gram } from "@ml/core/linalg";
import { sparseGram } from "@ml/core/solvers";
import { centerTargets, type RegressionProblem, totalWeightOf } from "../rows.js";
import { unitSpreads } from "../scales.js";
import { multiplyTransposed, standardizeSparse, transposeOf } from "./standardized.js";

/** What `gram` gives for [X, y], at a cost that follows the pairs of cells within each row. */
export function sparseMoments(matrix: SparseMatrix, problem: RegressionProblem): Gram {
  const { width } = problem;
  const size = width + 1;
  const totalWeight = totalWeightOf(problem);
  const products = new Float64Array(size * size);
  const [origin, offsets] = [new Float64Array(size), new Float64Array(size)];

  withArena((arena) => {
    const data = standardizeSparse(arena, matrix, problem, unitSpreads);
    const { used, deviations } = data.measured;
    const last = used.length;
    const stored = sparseGram(
      { rows: data.rows, transposed: transposeOf(arena, data) },
      data.weights,
      indexes(last + 1),
    );
    const target = centerTargets(problem);
    const weighted = target.deviations.map((deviation, row) => deviation * data.weights.view[row]);
    const withTarget = Dense.allocate(arena, last + 1, 1);
    multiplyTransposed(data, Dense.copy(arena, weighted, weighted.length, 1), withTarget);

    // The intercept's products are the stored columns' means. The target takes the place of its row.
    const targetProducts = withTarget.toArray();
    const means = stored.slice(last * (last + 1)).with(last, targetProducts[last]);
    targetProducts[last] = weighted.reduce((total, value, row) => total + value * target.deviations[row], 0);
    stored.set(targetProducts, last * (last + 1));
    const columns = [...used, width];
    const units = [...deviations, target.unit];
    const centers = [...data.centers, target.center];
    for (const [slot, column] of columns.entries()) {
      origin[column] = centers[slot];
      offsets[column] = means[slot] * units[slot];
      for (let other = 0; other <= slot; other++) {
        const covariance = stored[slot * (last + 1) + other] - means[slot] * means[other];
        const product = covariance * units[slot] * units[other] * totalWeight;
        products[column * size + columns[other]] = product;
        products[columns[other] * size + column] = product;
      }
    }
  });
  return {
    size,
    products,
    totalWeight,
    origin,
    offsets,
    means: origin.map((value, at) => value + offsets[at]),
  };
}
