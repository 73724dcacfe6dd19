// A profile-likelihood interval ends where fixing a coefficient, and fitting the rest, costs z² dispersions of deviance.
import { dispersionOf, type FittedModel, trainingOf } from "./fittedModel.js";
import { maximiseLikelihood } from "./irls.js";

const MAX_TRIALS = 60;
const TOLERANCE = 1e-8;

interface Search {
  /** As in `Estimate`. */
  readonly place: number;
  readonly estimate: number;
  /** From the estimate to the end of Wald's interval, on the side that is wanted. */
  readonly step: number;
  readonly critical: number;
}

/** The root of the scaled deviance that is lost by fixing a coefficient, which is nearly linear in its value. */
function profileOf(model: FittedModel, place: number): (value: number) => number {
  const { sample, point } = trainingOf(model, 'The method "profile", unlike "wald",');
  const { matrix, offset } = sample;
  const { aliased, centers } = model.solution;
  const fixed =
    place === 0 ? sample.y.map(() => 1) : matrix.column(place - 1).map((x) => x - centers[place - 1]);
  const rest = {
    ...sample,
    matrix: matrix.with(
      matrix.columns.filter((_, column) => column !== place - 1 && !aliased.includes(column)),
    ),
    intercept: sample.intercept && place > 0,
  };
  return (value) => {
    const shifted = fixed.map((x, row) => value * x + (offset?.[row] ?? 0));
    const deviance =
      maximiseLikelihood({ ...rest, offset: shifted }, { guess: point.eta })?.deviance ?? Infinity;
    return Math.sqrt(Math.max(0, deviance - point.deviance) / dispersionOf(model));
  };
}

/** Finds the end by secants, measured in steps, and bisects where a secant leaves the bracket. */
export function profileBound(model: FittedModel, { place, estimate, step, critical }: Search): number {
  const profile = profileOf(model, place);
  let [inside, outside] = [0, Infinity];
  let last = { distance: 0, excess: -critical };
  let distance = 1;
  for (let trial = 0; trial < MAX_TRIALS && step !== 0; trial++) {
    const excess = profile(estimate + distance * step) - critical;
    if (Math.abs(excess) < TOLERANCE || outside - inside < TOLERANCE) break;
    if (excess < 0) inside = distance;
    else outside = distance;
    const secant = distance - (excess * (distance - last.distance)) / (excess - last.excess);
    last = { distance, excess };
    const limit = Math.min(outside, 4 * distance);
    distance = secant > inside && secant < limit ? secant : (inside + limit) / 2;
    if (distance > 1e6) return step * Infinity;
  }
  return estimate + distance * step;
}
