// Minimises Σ w (y - intercept - x·β)² + α ‖β‖², for one α or many. With α = 0 it is least squares.
import { droppedColumns } from "@ml/core/solvers";
import { type Factor, factorByQr, regressionOnEarlier } from "./factor.js";
import type { Line } from "./leastSquares.js";
import { factorByCholesky, momentsOf } from "./normalEquations.js";
import type { RegressionProblem } from "./rows.js";

export interface RidgeFit extends Line {
  /** Columns that depend on those before them, and that the penalty is too small to tell apart. */
  readonly aliased: number[];
}

export interface RidgeSolver {
  /** Each column's weighted sum of squares. A penalty well above it shrinks the column's coefficient to nothing. */
  readonly squares: () => Float64Array;
  readonly solve: (alpha: number) => RidgeFit;
}

function lineOfFactor(factor: Factor): RidgeFit {
  const { size, centers, units, triangle } = factor;
  const target = size - 1;
  const solved = regressionOnEarlier(factor, target).map(
    (value, column) => (value * units[target]) / units[column],
  );
  return {
    coefficients: solved.slice(1),
    centers: centers.slice(1, target),
    valueAtCenters: centers[target] + solved[0],
    aliased: droppedColumns(triangle, size)
      .filter((column) => column > 0 && column < target)
      .map((column) => column - 1),
  };
}

/** For more rows than columns. X is read once, and again only if the conditioning calls for QR. */
export function ridgeSolver(problem: RegressionProblem & { readonly isOnlyScored?: boolean }): RidgeSolver {
  const sums = momentsOf(problem);
  return {
    squares: () =>
      new Float64Array(problem.width).map((_, column) => sums.products[column * (sums.size + 1)]),
    solve: (penalty) =>
      lineOfFactor(
        factorByCholesky(sums, { penalty, rough: problem.isOnlyScored }) ??
          factorByQr(problem, undefined, penalty),
      ),
  };
}
