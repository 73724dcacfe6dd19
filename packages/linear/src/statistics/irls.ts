// Maximum likelihood by iteratively reweighted least squares (Fisher scoring). Each step regresses the working
// response η + (y − μ) / μ′ on X, with the weights w μ′² / V(μ), and is halved until it lowers the deviance.
import type { FitOptions } from "@ml/core";
import { moments, reportProgress, sum } from "@ml/core/authoring";
import { dot } from "@ml/core/solvers";
import { type LeastSquaresFit, leastSquares } from "../solvers/leastSquares.js";
import { isCanonical } from "./families.js";
import { headStart } from "./headStart.js";
import { linearPredictor } from "./linearPredictor.js";
import { linearise, moveAlong, type Point, pointAt, pullsAt } from "./point.js";
import type { Sample } from "./sample.js";
import { anchorsOfRecession } from "./separation.js";

export const MAX_ITERATIONS = 200;
const MAX_HALVINGS = 40;
/** The fit is done once a step promises no more than this share of the deviance. */
const TOLERANCE = 1e-17;
/** Below this share, a step's gain may be lost in the rounding of the deviance. */
const NEARLY_DONE = 1e-8;
/** Above this share, it pays to look for a better length of a step. */
const FAR = 1e-3;
const ROUNDING = 1e-13;

export type Outcome = "converged" | "separated" | "stalled";

export interface Optimum extends Point {
  readonly rank: number;
  readonly iterations: number;
  readonly outcome: Outcome;
}

export interface Control extends Pick<FitOptions, "onProgress" | "signal"> {
  readonly maxIter?: number;
  /** A linear predictor near the solution. It need not be one that the model can give. */
  readonly guess?: Float64Array;
}

/** Regresses `targets`, less the offset, on the sample's columns. */
export function regress(
  { matrix, offset, intercept }: Sample,
  targets: Float64Array,
  weights: Float64Array | undefined,
  precise: boolean,
): LeastSquaresFit {
  const net = offset ? targets.map((target, row) => target - offset[row]) : targets;
  return leastSquares({ rows: matrix, width: matrix.width, targets: net, weights, intercept }, { precise });
}

interface Step {
  /** Of η. */
  readonly change: Float64Array;
  /** The fall in deviance if the approximation held: Σ w Δη². */
  readonly promise: number;
  readonly rank: number;
}

function scoringStep(point: Point, sample: Sample): Step {
  const { weights, residuals } = linearise(point, sample);
  // Solving for the change keeps the solver's rounding in proportion to it. Only η is ever added up.
  const fit = regress({ ...sample, offset: undefined }, residuals, weights, false);
  const change = linearPredictor(fit, { matrix: sample.matrix, offset: undefined });
  let promise = 0;
  for (let row = 0; row < change.length; row++) promise += weights[row] * change[row] * change[row];
  return { change, promise, rank: fit.rank };
}

const isNoWorse = (point: Point, than: Point) => point.deviance <= than.deviance * (1 + ROUNDING);

/**
 * Far from the maximum, full steps tend to fall short. Away from the canonical link, the weights give only the
 * expected curvature, and they can swing to and fro. The log-likelihood's slope along a step falls from
 * `promise`, and a secant finds where it reaches 0.
 */
function adjustLength(from: Point, end: Point, { change, promise }: Step, sample: Sample): Point {
  const slope = dot(pullsAt(end, sample), change);
  if (!(Math.abs(slope) > promise / 50)) return end;
  const adjusted = moveAlong(from, change, promise / Math.max(promise / 2, promise - slope), sample);
  return isNoWorse(adjusted, end) ? adjusted : end;
}

function descend(
  from: Point,
  step: Step,
  sample: Sample,
  { adjusts }: { adjusts: boolean },
): Point | undefined {
  for (let halvings = 0; halvings <= MAX_HALVINGS; halvings++) {
    const point = moveAlong(from, step.change, 2 ** -halvings, sample);
    if (isNoWorse(point, from))
      return halvings > 0 || !adjusts ? point : adjustLength(from, point, step, sample);
  }
  return undefined;
}

/**
 * The better of two points of the model: one step from a guess, by default halfway between each y and the mean;
 * and the mean itself, from which halving converges even where that step would diverge.
 */
function startingPoint(sample: Sample, { guess, signal }: Control): Point {
  const { family, y, weights, offset, intercept } = sample;
  const { mean } = moments(y, weights);
  const level = intercept ? family.link(mean) - (offset ? moments(offset, weights).mean : 0) : 0;
  const flat = pointAt(
    y.map((_, row) => level + (offset?.[row] ?? 0)),
    sample,
  );
  const guessed = pointAt(guess ?? y.map((value) => family.link(value / 2 + mean / 2)), sample);
  if (guessed.deviance === Infinity || !guessed.eta.every(Number.isFinite)) return flat;
  const working = linearise(guessed, sample);
  const targets = guessed.eta.map((eta, row) => eta + working.residuals[row]);
  const fit = regress(sample, targets, working.weights, false);
  const stepped = pointAt(linearPredictor(fit, sample), sample);
  return headStart(stepped.deviance < flat.deviance ? stepped : flat, fit, sample, signal);
}

/** Undefined if it finds no coefficients that give every row a possible mean. */
export function maximiseLikelihood(sample: Sample, control: Control = {}): Optimum | undefined {
  const { maxIter = MAX_ITERATIONS } = control;
  let point = startingPoint(sample, control);
  if (point.deviance === Infinity || !point.eta.every(Number.isFinite)) return undefined;
  // A perfect fit has no deviance to take a share of.
  const floor = sample.family.hasDispersion
    ? 1e-8 * point.deviance
    : 0.1 * Math.min(1, totalCount(sample) || 1);
  for (let iterations = 1, lastPromise = Infinity; ; iterations++) {
    const step = scoringStep(point, sample);
    const { change, promise, rank } = step;
    const finish = (outcome: Outcome) => ({ ...point, rank, iterations, outcome });
    const share = promise / (point.deviance + floor);
    const isNearlyDone = !(share > NEARLY_DONE) || isRounding(change, point.eta);
    const anchors = isNearlyDone ? anchorsOfRecession(change, point.means, sample) : undefined;

    const next = descend(point, step, sample, {
      adjusts: (share > FAR || !isCanonical(sample.family)) && !anchors,
    });
    point = next ?? point;
    reportProgress(control, { completed: iterations, total: maxIter, loss: point.deviance });
    if (anchors && rankOn(anchors, sample) < rankOn(sample.weights, sample)) return finish("separated");
    // The promises fall at least geometrically, so their last ratio predicts the next. If they stop falling,
    // only rounding is left, unless a far outlier is still on its way out.
    const nextShare = iterations > 1 ? (share * promise) / lastPromise : share;
    const isStuck = !next || (promise >= lastPromise && !anchors);
    if (isNearlyDone && (!(nextShare > TOLERANCE) || isStuck)) return finish("converged");
    if (!next || iterations === maxIter) return finish("stalled");
    lastPromise = promise;
  }
}

/** Σ w y. The deviance of counts shrinks with it, as when the weights are tiny. */
function totalCount({ y, weights }: Sample): number {
  return weights ? dot(weights, y) : sum(y);
}

/** How many coefficients the rows of positive weight determine. */
function rankOn(weights: Float64Array | undefined, sample: Sample): number {
  return weights?.every((weight) => weight === 0) ? 0 : regress(sample, sample.y, weights, false).rank;
}

function isRounding(change: Float64Array, eta: Float64Array): boolean {
  return change.every((step, row) => Math.abs(step) <= ROUNDING * (1 + Math.abs(eta[row])));
}
