// Minimises a smooth loss plus a lasso penalty (Lee, Sun and Saunders, 2014). Each step minimises the
// loss's quadratic model plus the penalty, over a working set of columns, so wide data costs little.
import { gather, indexes } from "@ml/core/authoring";
import { addMultiple, dot } from "@ml/core/solvers";
import { minimizeLassoQuadratic } from "./coordinateDescent.js";
import { indexesWhere } from "./rows.js";
import { type Minimum, placesOf, type SmoothLoss, type Stopping } from "./smoothLoss.js";

interface Evaluated {
  readonly point: Float64Array;
  readonly gradient: Float64Array;
  readonly lassoTerm: number;
  readonly objective: number;
}

export type ProximalMinimum = Minimum & Evaluated;

const MIN_NEWCOMERS = 100;
const FIRST_EFFORT = 100;
const MAX_HALVINGS = 50;
const OBJECTIVE_NOISE = 1e-14;
/** So many steps that improve neither the objective nor the slopes mean that rounding errors have the last word. */
const MAX_IDLE_STEPS = 5;

function lassoTermAt(point: Float64Array, lasso: Float64Array): number {
  let total = 0;
  for (let place = 0; place < point.length; place++)
    total += lasso[place % lasso.length] * Math.abs(point[place]);
  return total;
}

function evaluate(loss: SmoothLoss, lasso: Float64Array, point: Float64Array): Evaluated {
  const gradient = new Float64Array(point.length);
  const lassoTerm = lassoTermAt(point, lasso);
  return { point, gradient, lassoTerm, objective: loss.evaluate(point, gradient) + lassoTerm };
}

/**
 * For each column, whether it is in use, and the objective's steepest slope along its coefficients.
 * All the slopes are 0 at the minimum, and only there.
 */
function surveyColumns(
  { outputs, stride, columnCount }: SmoothLoss,
  lasso: Float64Array,
  { point, gradient }: Evaluated,
) {
  const slopes = new Float64Array(columnCount);
  const isActive = new Uint8Array(columnCount);
  let steepest = 0;
  for (let output = 0; output < outputs; output++) {
    for (let column = 0, place = output * stride; column < columnCount; column++, place++) {
      const slope =
        point[place] === 0
          ? Math.abs(gradient[place]) - lasso[column]
          : Math.abs(gradient[place] + Math.sign(point[place]) * lasso[column]);
      if (point[place] !== 0) isActive[column] = 1;
      slopes[column] = Math.max(slopes[column], slope);
      steepest = Math.max(steepest, slope);
    }
  }
  return { slopes, isActive, steepest };
}

/** The columns in use, and at most as many again of those that would most like to be. */
function chooseWorkingSet({ slopes, isActive }: { slopes: Float64Array; isActive: Uint8Array }) {
  const count = slopes.length;
  const room = Math.max(MIN_NEWCOMERS, indexesWhere(count, (column) => isActive[column] === 1).length);
  if (count <= MIN_NEWCOMERS) return { columns: indexes(count), isComplete: true };
  const candidates = gather(
    slopes,
    indexesWhere(count, (column) => slopes[column] > 0 && !isActive[column]),
  ).sort();
  const cutoff = candidates.length > room ? candidates[candidates.length - room] : Number.MIN_VALUE;
  return {
    columns: indexesWhere(count, (column) => isActive[column] === 1 || slopes[column] >= cutoff),
    isComplete: candidates.length <= room,
  };
}

/** Halves the step until the objective falls by a fair share of what the model promised. */
function backtrack(
  loss: SmoothLoss,
  lasso: Float64Array,
  from: Evaluated,
  goal: Float64Array,
): Evaluated | undefined {
  const step = addMultiple(goal.slice(), -1, from.point);
  if (step.every((move) => move === 0)) return undefined;
  const promised = dot(from.gradient, step) + lassoTermAt(goal, lasso) - from.lassoTerm;
  const noise = OBJECTIVE_NOISE * (1 + Math.abs(from.objective) + dot(goal, goal));
  for (let halvings = 0, length = 1; halvings < MAX_HALVINGS; halvings++, length /= 2) {
    const to = evaluate(loss, lasso, halvings === 0 ? goal : addMultiple(from.point.slice(), length, step));
    if (to.objective <= from.objective + 1e-4 * length * promised + noise) return to;
  }
  return undefined;
}

/** `lasso` has the penalty's factor for each of the loss's `stride` columns. */
export function proximalNewton(
  loss: SmoothLoss,
  lasso: Float64Array,
  start: Float64Array,
  { tol, maxIter, onStep }: Stopping,
): ProximalMinimum {
  let current = evaluate(loss, lasso, start);
  let effort = FIRST_EFFORT;
  for (let iterations = 0, lastError = Infinity, idleSteps = 0; ; iterations++) {
    const survey = surveyColumns(loss, lasso, current);
    const error = survey.steepest;
    const result = { ...current, iterations, error, converged: error <= tol };
    if (result.converged || iterations === maxIter || idleSteps > MAX_IDLE_STEPS) return result;
    onStep?.(iterations, current.objective);
    // Slow progress may be the fault of a Hessian from too small a sample.
    if (error > lastError / 10) effort *= 1.5;

    const { columns, isComplete } = chooseWorkingSet(survey);
    const places = placesOf(loss, columns);
    const model = {
      hessian: loss.hessian(columns, effort),
      penalties: Float64Array.from(places, (place) => lasso[place % loss.stride]),
      point: gather(current.point, places),
      gradient: gather(current.gradient, places),
    };
    // A model that lacks columns, or only approximates the loss, is not worth solving to the last digit.
    const slack = !isComplete ? 1e-2 : loss.isQuadratic ? 0 : 1e-3;
    const solved = minimizeLassoQuadratic(model, Math.max(slack * error, tol / 1000));
    const goal = current.point.slice();
    for (const [at, place] of places.entries()) goal[place] = solved[at];
    const next = backtrack(loss, lasso, current, goal);
    if (!next) return result;
    if (error > lastError / 2 && current.objective - next.objective < OBJECTIVE_NOISE * current.objective)
      idleSteps++;
    [current, lastError] = [next, error];
  }
}
