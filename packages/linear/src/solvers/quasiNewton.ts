// Minimises the log loss by L-BFGS, preconditioned by the Hessian whenever computing that is likely to
// save more passes over the data than it costs. With few columns this is Newton's method, and with very
// many it is plain L-BFGS.
import { gather, indexes } from "@ml/core/authoring";
import {
  addMultiple,
  cholesky,
  type LbfgsProgress,
  lbfgs,
  type Preconditioner,
  solveCholesky,
} from "@ml/core/solvers";
import { nanosecondsPerRow } from "./denseLoss.js";
import {
  damp,
  factoringNanoseconds,
  MAX_HESSIAN_SIZE,
  type Minimum,
  placesOf,
  type SmoothLoss,
  type Stopping,
} from "./smoothLoss.js";

const FIRST_EFFORT = 60;
/** The passes that are still needed once the Hessian is known. */
const PASSES_AFTER_RENEWAL = 4;

/**
 * Adding the same vector to every class's coefficients changes no probability, so the Hessian is singular.
 * This gives those directions some curvature. The gradient has no part in them, so no step changes.
 */
function pinCommonShift(hessian: Float64Array, outputs: number, columnCount: number): void {
  const size = outputs * columnCount;
  for (let column = 0; column < columnCount; column++) {
    let curvature = 0;
    for (let at = column; at < size; at += columnCount) curvature += hessian[at * (size + 1)] / outputs ** 2;
    for (let row = column; row < size; row += columnCount) {
      for (let other = column; other < size; other += columnCount) hessian[row * size + other] += curvature;
    }
  }
}

function pinnedHessian(loss: SmoothLoss, effort: number): Float64Array {
  const hessian = loss.hessian(indexes(loss.columnCount), effort);
  if (loss.outputs > 1) pinCommonShift(hessian, loss.outputs, loss.columnCount);
  return hessian;
}

/** In how many directions the loss has no curvature that doubles can measure, at the point last evaluated. */
export function countFlatDirections(loss: SmoothLoss): number {
  const size = loss.outputs * loss.columnCount;
  const triangle = pinnedHessian(loss, Infinity);
  cholesky(triangle, size, 1e-13);
  return indexes(size).filter((at) => triangle[at * (size + 1)] < 1e-12).length;
}

/** Solves with the Hessian at the point last evaluated. */
export function hessianSolver(loss: SmoothLoss, effort: number): Preconditioner {
  const places = placesOf(loss, indexes(loss.columnCount));
  const triangle = pinnedHessian(loss, effort);
  cholesky(damp(triangle, places.length), places.length, 0);
  return (vector) => {
    const solved = solveCholesky(triangle, places.length, gather(vector, places));
    const result = new Float64Array(vector.length);
    for (let at = 0; at < places.length; at++) result[places[at]] = solved[at];
    return result;
  };
}

/** The rough cost of `hessianSolver`, in passes over the data. It is a formula, so that results never depend on timing. */
function hessianCost({ outputs, columnCount, stride }: SmoothLoss, rowCount: number, effort: number): number {
  const size = outputs * columnCount;
  if (size > MAX_HESSIAN_SIZE) return Infinity;
  const pairs = Math.max(1, (outputs * (outputs - 1)) / 2);
  const sampling = pairs * (12 * rowCount + 10_000 + 20 * columnCount ** 2);
  const products = Math.min(pairs * rowCount, effort * size) * columnCount * (4 + 0.07 * columnCount);
  const pass = rowCount * nanosecondsPerRow(stride, outputs) + 2 * size ** 2 + 10_000;
  return (sampling + products + factoringNanoseconds(size)) / pass;
}

export function quasiNewton(
  loss: SmoothLoss,
  rowCount: number,
  start: Float64Array,
  { tol, maxIter, onStep }: Stopping,
): Minimum {
  let effort = FIRST_EFFORT;
  let since = { iterations: 0, decrement: Infinity };

  function isWorthRenewing({ iterations, decrement }: LbfgsProgress): boolean {
    const cost = hessianCost(loss, rowCount, effort);
    const steps = iterations - since.iterations;
    if (steps === 1) since = { ...since, decrement };
    if (steps < 2) return cost < 2 && (iterations === 0 || cost < 0.5);
    const gainPerStep = Math.log(since.decrement / decrement) / (steps - 1);
    const passesLeft = gainPerStep > 0 ? Math.log(decrement / tol) / gainPerStep : Infinity;
    return steps >= cost / 3 && passesLeft > cost + PASSES_AFTER_RENEWAL;
  }

  // While all the classes are about equally likely, the Hessian is near I / 4 for two, and I / K for K.
  const firstGuess: Preconditioner = (vector) =>
    addMultiple(new Float64Array(vector.length), loss.outputs === 1 ? 4 : loss.outputs, vector);

  function beforeStep(progress: LbfgsProgress): Preconditioner | undefined {
    onStep?.(progress.iterations, progress.value);
    if (!isWorthRenewing(progress)) return progress.iterations === 0 ? firstGuess : undefined;
    const solver = hessianSolver(loss, effort);
    effort *= 1.5;
    since = progress;
    return solver;
  }

  const { value, decrement, ...result } = lbfgs(loss.evaluate, start, { tol, maxIter, beforeStep });
  return { ...result, objective: value, error: decrement };
}
