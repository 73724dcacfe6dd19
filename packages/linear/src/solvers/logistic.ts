import { type Arena, classTotals, indexes, sum, withArena } from "@ml/core/authoring";
import { interceptOf, type Line } from "@ml/core/solvers";
import { standardLoss } from "./coordinates.js";
import { proximalNewton } from "./proximalNewton.js";
import { countFlatDirections, hessianSolver, quasiNewton } from "./quasiNewton.js";
import { ridgeSolver } from "./ridge.js";
import type { RowLoss } from "./rowLoss.js";
import { type Columns, countWeightedRows } from "./rows.js";
import { type ScaleRule, sharedDeviation } from "./scales.js";
import { MAX_HESSIAN_SIZE, type Minimum, type Stopping, scaledPenalty, withRidge } from "./smoothLoss.js";
import { truncatedNewton } from "./truncatedNewton.js";

/** Minimise Σ w × log loss + lasso ‖β‖₁ + ridge ‖β‖² / 2. */
export interface LogisticProblem extends Columns {
  readonly codes: Int32Array;
  readonly classCount: number;
  readonly lasso: number;
  readonly ridge: number;
}

export interface LogisticFit extends Omit<Minimum, "point"> {
  /** With two classes, the second's log-odds. With more, a score for each. */
  readonly lines: Line[];
  /** These two can happen only without a penalty. */
  readonly aliased: number[];
  readonly separated: boolean;
}

/** The log loss of a standardised column curves by at most this. */
const MAX_CURVATURE = 1 / 4;

/** No slopes, and intercepts that give each class its share. */
function nullModel({ outputs, stride, columnCount }: RowLoss, totals: Float64Array): Float64Array {
  const logs = totals.map((total) => Math.log(Math.max(total / sum(totals), 1e-20)));
  const point = new Float64Array(outputs * stride);
  for (let output = 0; output < outputs; output++) {
    point[output * stride + columnCount - 1] =
      outputs === 1 ? logs[1] - logs[0] : logs[output] - sum(logs) / outputs;
  }
  return point;
}

function aliasedColumns(problem: LogisticProblem): number[] {
  const { width, sparse } = problem;
  if (width >= countWeightedRows(problem) || (sparse && width > MAX_HESSIAN_SIZE)) return [];
  return ridgeSolver({ ...problem, targets: new Float64Array(problem.rows.rowCount) }).solve(0).aliased;
}

/**
 * Whether the likelihood has no maximum. That is plain if every row is predicted right. If only some are
 * split off, their loss decays like e⁻ˢ, on which Newton's method keeps taking whole steps, whereas at a
 * true maximum its step is 0. If the solver has gone so far that their loss is lost in rounding, some
 * direction that had curvature at the start has none left.
 */
function isSeparated(loss: RowLoss, { codes, weights }: LogisticProblem, point: Float64Array): boolean {
  const gradient = new Float64Array(point.length);
  loss.evaluate(point, gradient);
  const probabilities = loss.probabilities.view;
  const rows = indexes(codes.length).filter((row) => weights?.[row] !== 0);
  if (rows.every((row) => probabilities[codes[row] * loss.rowCount + row] > 0.5)) return true;
  if (probabilities.every((probability) => probability > 1e-4) || point.length > MAX_HESSIAN_SIZE)
    return false;
  if (hessianSolver(loss, Infinity)(gradient).some((move) => Math.abs(move) > 1e-3)) return true;
  const flatHere = countFlatDirections(loss);
  if (flatHere === 0) return false;
  loss.evaluate(new Float64Array(point.length), gradient);
  return flatHere > countFlatDirections(loss);
}

/** Several classes' intercepts can all move together. By convention they add up to 0, unless that would cost digits. */
function balanceIntercepts(lines: Line[]): Line[] {
  const shift = sum(Float64Array.from(lines, interceptOf)) / lines.length;
  if (lines.length === 1 || !(Math.abs(shift) < 1e4)) return lines;
  return lines.map((line) => ({ ...line, valueAtCenters: line.valueAtCenters - shift }));
}

/** Scales that give each coefficient about the same curvature, whether that comes from the data or the penalty. */
function evenScales(
  rowCount: number,
  { lasso, ridge, aliased }: { lasso: number; ridge: number; aliased: number[] },
) {
  const fromPenalty = Math.hypot(Math.sqrt(ridge / MAX_CURVATURE), lasso);
  const excluded = new Set(aliased);
  let shared = 0;
  const rule: ScaleRule = (deviations) => {
    if (lasso === 0 && ridge > 0) shared = sharedDeviation(deviations, rowCount);
    return (deviation, column) =>
      excluded.has(column) ? 0 : 1 / Math.hypot(Math.max(deviation, shared), fromPenalty);
  };
  return { rule, sharedDeviation: () => shared };
}

function fitInArena(arena: Arena, problem: LogisticProblem, stopping: Stopping): LogisticFit {
  const { codes, classCount, intercept } = problem;
  const totals = classTotals(codes, classCount, problem.weights);
  const [lasso, ridge] = [problem.lasso, problem.ridge].map((factor) =>
    Math.min(1e300, factor / sum(totals)),
  );
  const isPenalized = lasso > 0 || ridge > 0;
  const aliased = isPenalized ? [] : aliasedColumns(problem);
  const scaling = evenScales(countWeightedRows(problem), { lasso, ridge, aliased });
  const targets = { values: codes, classCount };
  const { loss, scales, lineOf } = standardLoss(arena, problem, scaling.rule, targets, {
    hasLasso: lasso > 0,
  });
  const penalized = withRidge(loss, scaledPenalty(scales, loss.stride, lasso, ridge));
  const start = intercept ? nullModel(loss, totals) : new Float64Array(loss.outputs * loss.stride);

  function minimize(): Minimum {
    const { withoutHessian } = loss;
    if (lasso > 0) return proximalNewton(penalized, start, stopping);
    if (!withoutHessian) return quasiNewton(penalized, loss.rowCount, start, stopping);
    return truncatedNewton(
      penalized,
      { withoutHessian, leastDeviation: scaling.sharedDeviation() },
      start,
      stopping,
    );
  }
  const { point, objective, iterations, converged, error } = minimize();
  const lines = Array.from({ length: loss.outputs }, (_, output) =>
    lineOf(point.subarray(output * loss.stride)),
  );
  const separated = !isPenalized && isSeparated(loss, problem, point);
  return {
    lines: intercept ? balanceIntercepts(lines) : lines,
    aliased,
    separated,
    objective,
    iterations,
    converged,
    error,
  };
}

export function fitLogistic(problem: LogisticProblem, stopping: Stopping): LogisticFit {
  return withArena((arena) => fitInArena(arena, problem, stopping));
}
