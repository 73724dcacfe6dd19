// Chooses the solver for a penalised least-squares problem, and takes it along a path of penalties.
import { type Arena, sum, withArena } from "@ml/core/authoring";
import { type ElasticNetFit, elasticNetSolver } from "./elasticNet.js";
import { type RidgeFit, type RidgeSolver, ridgeSolver } from "./ridge.js";
import { countWeightedRows, overflowError, type RegressionProblem } from "./rows.js";
import type { Stopping } from "./smoothLoss.js";
import { wideRidgeSolver } from "./wideRidge.js";

export type PenalizedFit = ElasticNetFit & RidgeFit;

export interface PenaltyKind {
  readonly l1Ratio: number;
  /** Whether α is weighed against the mean squared error, as in the lasso, or the sum, as in ridge regression. */
  readonly isPerRow: boolean;
}

/** So many values of α, evenly spaced in their logarithms, down to `eps` times the α that matters last. */
export interface Grid {
  readonly count: number;
  readonly eps: number;
}

const EXACT = { converged: true, iterations: 0, dualityGap: 0 };

/** Whether there are too few rows to determine all the coefficients. */
export function isWide(problem: RegressionProblem): boolean {
  return problem.width + Number(problem.intercept) > countWeightedRows(problem);
}

function directSolver(arena: Arena, problem: RegressionProblem): RidgeSolver {
  return isWide(problem) ? wideRidgeSolver(arena, problem) : ridgeSolver(problem);
}

function geometricGrid(greatest: number, least: number, count: number): number[] {
  if (greatest === Infinity) throw overflowError();
  // No α changes anything if X or y is constant.
  if (!(least > 0)) return [1];
  const [high, low] = [Math.log(greatest), Math.log(least)];
  return Array.from({ length: count }, (_, step) =>
    step === 0 ? greatest : Math.exp(high + ((low - high) * step) / (count - 1)),
  );
}

/** From an α that all but silences the widest column to one that the narrowest hardly feels. */
function ridgeGrid(squares: Float64Array, { count, eps }: Grid): number[] {
  const varying = squares.filter((square) => square !== 0).sort();
  return geometricGrid(100 * (varying.at(-1) ?? 0), (eps * (varying.at(0) ?? 0)) / 1000, count);
}

/** Fits at each of `alphas`, which must descend, or on a grid that suits the data. */
export function fitPath(
  problem: RegressionProblem,
  { l1Ratio, isPerRow }: PenaltyKind,
  alphas: readonly number[] | Grid,
  stopping: Stopping,
): (PenalizedFit & { readonly alpha: number })[] {
  return withArena((arena) => {
    const totalWeight = problem.weights ? sum(problem.weights) : problem.rows.rowCount;
    const ridgeFactor = isPerRow ? totalWeight : 1;
    let direct: RidgeSolver | undefined;
    let iterative: ReturnType<typeof elasticNetSolver> | undefined;
    const directly = () => (direct ??= directSolver(arena, problem));
    const iteratively = () =>
      (iterative ??= elasticNetSolver(arena, problem, {
        l1Ratio,
        isPath: "count" in alphas || alphas.length > 1,
      }));

    function gridOf(grid: Grid): number[] {
      if (l1Ratio === 0) return ridgeGrid(directly().squares(), grid).map((alpha) => alpha / ridgeFactor);
      const greatest = iteratively().maxAlpha();
      return geometricGrid(greatest, grid.eps * greatest, grid.count);
    }
    return ("count" in alphas ? gridOf(alphas) : alphas).map((alpha) =>
      alpha * l1Ratio > 0
        ? { alpha, aliased: [], ...iteratively().solve(alpha, stopping) }
        : { alpha, ...EXACT, ...directly().solve(alpha * ridgeFactor) },
    );
  });
}
