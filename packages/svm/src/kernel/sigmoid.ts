// Platt's scaling (1999): the log odds of the second of two classes, as a line in the decision value.
import { doubtsOf, LEAST_SLOPE, type ScoredRows } from "../shared/calibration.js";

const MAX_STEPS = 50;
/** Keeps the step in the slope finite where all the scores are equal. */
const DAMPING = 1e-10;
/** A step that promises less than this share of the loss is not worth taking. */
const LEAST_GAIN = 1e-5;

export interface Sigmoid {
  readonly slope: number;
  readonly offset: number;
}

/** The cross-entropy, and Newton's step from here, cut short so that the slope stays positive. */
function assess({ scores, codes, weights }: ScoredRows, targets: number[], { slope, offset }: Sigmoid) {
  let loss = 0;
  let [bySlope, byOffset] = [0, 0];
  let [slopeCurvature, mixedCurvature, offsetCurvature] = [0, 0, 0];
  for (let row = 0; row < scores.length; row++) {
    const score = scores[row];
    const target = targets[codes[row]];
    const logOdds = slope * score + offset;
    const lesserOdds = Math.exp(-Math.abs(logOdds));
    const probability = (logOdds > 0 ? 1 : lesserOdds) / (1 + lesserOdds);
    const error = weights[row] * (probability - target);
    const curvature = (weights[row] * lesserOdds) / (1 + lesserOdds) ** 2;
    loss += weights[row] * (Math.max(0, logOdds) + Math.log(1 + lesserOdds) - target * logOdds);
    bySlope += error * score;
    byOffset += error;
    slopeCurvature += curvature * score * score;
    mixedCurvature += curvature * score;
    offsetCurvature += curvature;
  }
  const share = mixedCurvature / offsetCurvature;
  const freeStep = (share * byOffset - bySlope) / ((1 + DAMPING) * slopeCurvature - share * mixedCurvature);
  const slopeStep = Number.isFinite(freeStep) ? Math.max(LEAST_SLOPE - slope, freeStep) : 0;
  const offsetStep = -byOffset / offsetCurvature - share * slopeStep;
  return { loss, slopeStep, offsetStep, gain: -(bySlope * slopeStep + byOffset * offsetStep) };
}

/** The line of least cross-entropy, by Newton's method. A step that raises the loss is halved. */
export function fitSigmoid(rows: ScoredRows): Sigmoid {
  const [firstDoubt, secondDoubt] = doubtsOf(rows);
  const targets = [firstDoubt, 1 - secondDoubt];
  let line = { slope: 2, offset: 0 };
  let here = assess(rows, targets, line);
  for (let step = 0, length = 1; step < MAX_STEPS && here.gain > LEAST_GAIN * here.loss; step++) {
    const next = {
      slope: line.slope + length * here.slopeStep,
      offset: line.offset + length * here.offsetStep,
    };
    const there = assess(rows, targets, next);
    if (there.loss < here.loss) [line, here, length] = [next, there, 1];
    else length /= 2;
  }
  return line;
}

/** Where the line would contradict the machine, the odds stay near even, and still rise with the decision value. */
export function logOddsOf({ slope, offset }: Sigmoid, decision: number): number {
  const fitted = slope * decision + offset;
  const nearEven = LEAST_SLOPE * decision;
  return decision > 0 ? Math.max(fitted, nearEven) : Math.min(fitted, nearEven);
}
