// A generalised linear model's deviance at a linear predictor, and its derivatives there.
import type { Sample } from "./sample.js";

export interface Point {
  readonly eta: Float64Array;
  readonly means: Float64Array;
  /** Infinite if some mean is impossible. */
  readonly deviance: number;
}

export function pointAt(eta: Float64Array, { family, y, weights }: Sample): Point {
  const means = new Float64Array(eta.length);
  let deviance = 0;
  for (let row = 0; row < eta.length; row++) {
    const mean = family.mean(eta[row]);
    const weight = weights ? weights[row] : 1;
    means[row] = mean;
    if (weight > 0) deviance += family.isMean(mean) ? weight * family.unitDeviance(y[row], mean) : Infinity;
  }
  return { eta, means, deviance: Number.isNaN(deviance) ? Infinity : Math.max(0, deviance) };
}

/** The weights and residuals of the least-squares problem that approximates the deviance near a point. */
export function linearise(
  { eta, means }: Omit<Point, "deviance">,
  { family, y, weights: priorWeights }: Sample,
) {
  const weights = new Float64Array(eta.length);
  const residuals = new Float64Array(eta.length);
  for (let row = 0; row < eta.length; row++) {
    const prior = priorWeights ? priorWeights[row] : 1;
    if (prior === 0) continue;
    const slope = family.slope(eta[row], means[row]);
    weights[row] = prior * slope * (slope / family.variance(means[row]));
    residuals[row] = (y[row] - means[row]) / slope;
  }
  return { weights, residuals };
}

export function moveAlong(from: Point, change: Float64Array, length: number, sample: Sample): Point {
  const eta = new Float64Array(change.length);
  for (let row = 0; row < eta.length; row++) eta[row] = from.eta[row] + length * change[row];
  return pointAt(eta, sample);
}

/** The slope of the log-likelihood in each row's η: the weight times the residual of `linearise`. */
export function pullsAt({ eta, means }: Point, { family, y, weights }: Sample): Float64Array {
  const pulls = new Float64Array(eta.length);
  for (let row = 0; row < eta.length; row++) {
    const prior = weights ? weights[row] : 1;
    if (prior === 0) continue;
    const mean = means[row];
    pulls[row] = prior * (family.slope(eta[row], mean) / family.variance(mean)) * (y[row] - mean);
  }
  return pulls;
}
