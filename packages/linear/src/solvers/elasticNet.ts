// Minimises Σ w (y - intercept - x·β)² / (2 Σ w) + α l1Ratio ‖β‖₁ + α (1 - l1Ratio) ‖β‖² / 2, for one α or many.
import { type Arena, extent } from "@ml/core/authoring";
import { addMultiple, dot, type Line } from "@ml/core/solvers";
import { type StandardLoss, standardLoss } from "./coordinates.js";
import { isInRange, type Moments, meanRemainders, momentsOf } from "./normalEquations.js";
import { type ProximalMinimum, proximalNewton } from "./proximalNewton.js";
import { centerTargets, type RegressionProblem } from "./rows.js";
import { unitSpreads } from "./scales.js";
import { type SmoothLoss, type Stopping, scaledPenalty, submatrix, withRidge } from "./smoothLoss.js";
import { lineOf } from "./standardized.js";

export interface ElasticNetFit extends Line {
  readonly converged: boolean;
  readonly iterations: number;
  /** The objective is no further than this above its minimum. */
  readonly dualityGap: number;
}

export interface ElasticNetSolver {
  /** The narrowest varying column's spread, as a share of the widest's. */
  readonly spreadRatio: () => number;
  /** The least α at which every coefficient is 0. */
  readonly maxAlpha: () => number;
  /** Starts from the last solution, so a path is best taken from the greatest α down. */
  readonly solve: (alpha: number, stopping: Stopping) => ElasticNetFit;
}

/** The loss in coordinates where the columns and the target have a spread of 1. */
interface Standard extends StandardLoss<SmoothLoss> {
  readonly target: { readonly center: number; readonly unit: number };
}

/** Up to these widths, for one α and for many, all of XᵀX costs less than passes over X would. */
const MAX_GRAM_WIDTH = 300;
const MAX_PATH_GRAM_WIDTH = 1500;

/** The loss from the correlations of [X, 1, y] alone: ½ zᵀCz, with z = (point, -1). */
function fromMoments(moments: Moments): Standard {
  const { size: inner, totalWeight, means } = moments;
  const width = inner - 1;
  const size = inner + 1;
  const deviations = means.map((_, column) =>
    Math.sqrt(moments.products[column * (inner + 1)] / totalWeight),
  );
  const scales = deviations.map((deviation) => (deviation > 0 ? 1 / deviation : 0));
  const remainders = meanRemainders(moments).map((remainder, column) => remainder * scales[column]);
  const placeOf = (column: number) => (column < width ? column : column + 1);
  const correlations = new Float64Array(size * size);
  correlations[width * (size + 1)] = Number(moments.intercept);
  for (let row = 0; row < inner; row++) {
    correlations[placeOf(row) * size + width] = remainders[row];
    correlations[width * size + placeOf(row)] = remainders[row];
    for (let column = 0; column < inner; column++) {
      correlations[placeOf(row) * size + placeOf(column)] =
        (moments.products[row * inner + column] / totalWeight) * scales[row] * scales[column] +
        remainders[row] * remainders[column];
    }
  }
  const withTarget = correlations.subarray(inner * size);

  function evaluate(point: Float64Array, gradient: Float64Array): number {
    addMultiple(gradient.fill(0), -1, withTarget);
    for (let column = 0; column < inner; column++) {
      if (point[column] !== 0) addMultiple(gradient, point[column], correlations.subarray(column * size));
    }
    return (withTarget[inner] + dot(point, gradient) - dot(point, withTarget)) / 2;
  }
  const hessian = (columns: Int32Array) => submatrix(correlations, size, columns);
  const columns = { centers: means.slice(0, width), scales: scales.slice(0, width) };
  return {
    loss: { outputs: 1, stride: inner, columnCount: inner, isQuadratic: true, evaluate, hessian },
    scales: columns.scales,
    lineOf: (point) => lineOf(columns, point),
    target: { center: means[width], unit: deviations[width] || 1 },
  };
}

function fromRows(arena: Arena, problem: RegressionProblem): Standard {
  const target = centerTargets(problem);
  return {
    ...standardLoss(
      arena,
      problem,
      unitSpreads,
      { values: target.deviations, classCount: 0 },
      { hasLasso: true },
    ),
    target,
  };
}

/**
 * The residuals r, shrunk by c until |Xᵀcr| is within the lasso penalty, are feasible for the dual problem.
 * With the ridge term counted among the squares f, the gap is f (1 - c)² + the lasso term + c β·gradient.
 */
function dualityGap({ point, gradient, objective, lassoTerm }: ProximalMinimum, lasso: Float64Array): number {
  const shrink = gradient.reduce(
    (least, slope, column) => (lasso[column] > 0 ? Math.min(least, lasso[column] / Math.abs(slope)) : least),
    1,
  );
  return Math.max(0, (objective - lassoTerm) * (1 - shrink) ** 2 + lassoTerm + shrink * dot(point, gradient));
}

/** `l1Ratio` and every α must be positive. The solver lasts as long as the arena's scope. */
export function elasticNetSolver(
  arena: Arena,
  problem: RegressionProblem,
  { l1Ratio, isPath }: { l1Ratio: number; isPath: boolean },
): ElasticNetSolver {
  const isNarrow =
    problem.width <= Math.min(problem.rows.rowCount, isPath ? MAX_PATH_GRAM_WIDTH : MAX_GRAM_WIDTH);
  const moments = isNarrow ? momentsOf(problem) : undefined;
  const standard = moments && isInRange(moments) ? fromMoments(moments) : fromRows(arena, problem);
  const { loss, scales, target } = standard;
  let point: Float64Array = new Float64Array(loss.stride);
  return {
    spreadRatio() {
      const { min, max } = extent(scales.filter((scale) => scale > 0));
      return min / max;
    },
    maxAlpha() {
      const gradient = new Float64Array(loss.stride);
      loss.evaluate(new Float64Array(loss.stride), gradient);
      const steepest = scales.reduce(
        (most, scale, column) => (scale > 0 ? Math.max(most, Math.abs(gradient[column]) / scale) : most),
        0,
      );
      return (steepest * target.unit) / l1Ratio;
    },
    solve(alpha, stopping) {
      const penalty = scaledPenalty(
        scales,
        loss.stride,
        Math.min(1e300, (alpha * l1Ratio) / target.unit),
        alpha * (1 - l1Ratio),
      );
      const onStep = (iterations: number, objective = 0) =>
        stopping.onStep?.(iterations, objective * target.unit ** 2);
      const minimum = proximalNewton(withRidge(loss, penalty), point, { ...stopping, onStep });
      point = minimum.point;
      const line = standard.lineOf(addMultiple(new Float64Array(point.length), target.unit, point));
      return {
        ...line,
        valueAtCenters: target.center + line.valueAtCenters,
        converged: minimum.converged,
        iterations: minimum.iterations,
        dualityGap: Math.min(
          Number.MAX_VALUE,
          dualityGap(minimum, penalty.lasso) * target.unit * target.unit,
        ),
      };
    },
  };
}
