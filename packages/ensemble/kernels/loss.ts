// Each loss with its first two derivatives in the score, for two rows at a time.
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";

export const SQUARED: i32 = 0;
export const HUBER: i32 = 1;
export const PINBALL: i32 = 2;
export const POISSON: i32 = 3;
export const LOGISTIC: i32 = 4;
export const SOFTMAX: i32 = 5;

/** Few enough that a product of half as many factors, each at most 2, cannot overflow. */
export const ROWS_PER_TASK: i32 = 2000;

@unmanaged
class LossJob {
  /** For the Huber and pinball losses. */
  delta: f64;
  quantile: f64;
  kind: i32;
  /** The rows to evaluate. If their number is odd, the row after them is read too, and not counted. */
  start: i32;
  end: i32;
  /** For each output, `scoreStride` scores. */
  scores: Span<f64>;
  scoreStride: i32;
  outputCount: i32;
  /** For classes, the class's number. */
  targets: Span<f64>;
  /** Null if the rows have equal weight. */
  weights: Span<f64>;
  /** For each class whose derivatives are wanted at once, `gradientStride` pairs of them. */
  gradients: Span<v128>;
  gradientStride: i32;
  /** For softmax: each row's log Σ exp(score), and the first of those classes. */
  normalisers: Span<f64>;
  firstOutput: i32;
  /** Each task's weighted sum of losses. */
  totals: Span<f64>;

  @inline setDerivatives(row: i32, gradients: v128, hessians: v128): void {
    this.gradients[row] = Vector.firsts(gradients, hessians);
    this.gradients[row + 1] = Vector.seconds(gradients, hessians);
  }

  /** r² / 2, where r = score - target. */
  @inline squared(row: i32, scores: v128, targets: v128): v128 {
    const residuals = f64x2.sub(scores, targets);
    this.setDerivatives(row, residuals, f64x2.splat(1));
    return f64x2.mul(f64x2.mul(residuals, residuals), f64x2.splat(0.5));
  }

  /** r² / 2 within ±delta, and a straight line beyond. */
  @inline huber(row: i32, scores: v128, targets: v128): v128 {
    const residuals = f64x2.sub(scores, targets);
    const clipped = f64x2.pmax(f64x2.pmin(residuals, f64x2.splat(this.delta)), f64x2.splat(-this.delta));
    this.setDerivatives(row, clipped, f64x2.splat(1));
    return f64x2.mul(clipped, Vector.line(residuals, clipped, f64x2.splat(-0.5)));
  }

  /**
   * (1 - q) r above the target and -q r below it. Within about delta of the target the gradient fades
   * to 0. Otherwise rows that are all but fitted would stay in a leaf with others, and hold its value at 0.
   */
  @inline pinball(row: i32, scores: v128, targets: v128): v128 {
    const residuals = f64x2.sub(scores, targets);
    const above = f64x2.splat(1 - this.quantile);
    const below = f64x2.splat(-this.quantile);
    const slopes = f64x2.pmax(f64x2.pmin(f64x2.div(residuals, f64x2.splat(this.delta)), above), below);
    this.setDerivatives(row, slopes, f64x2.splat(1));
    return f64x2.pmax(f64x2.mul(above, residuals), f64x2.mul(below, residuals));
  }

  /** exp(score) - target × score. */
  @inline poisson(row: i32, scores: v128, targets: v128): v128 {
    const means = Vector.exp(scores);
    this.setDerivatives(row, f64x2.sub(means, targets), means);
    return f64x2.sub(means, f64x2.mul(targets, scores));
  }

  /** log Σ exp(score), less the true class's score. The derivatives come later, one class at a time. */
  @inline softmax(row: i32, targets: v128): v128 {
    const scores = this.scores.from(row);
    const stride = this.scoreStride;
    let highest = scores.vector(0);
    for (let output = 1; output < this.outputCount; output++) {
      highest = f64x2.pmax(highest, scores.vector(output * stride));
    }
    let total = f64x2.splat(0);
    for (let output = 0; output < this.outputCount; output++) {
      total = f64x2.add(total, Vector.exp(f64x2.sub(scores.vector(output * stride), highest)));
    }
    const normalisers = f64x2.add(highest, Vector.log(total));
    this.normalisers.setVector(row, normalisers);
    const first = scores[<i32>f64x2.extract_lane(targets, 0) * stride];
    const second = scores[<i32>f64x2.extract_lane(targets, 1) * stride + 1];
    return f64x2.sub(normalisers, f64x2(first, second));
  }

  @inline evaluate(kind: i32, row: i32): v128 {
    const scores = this.scores.vector(row);
    const targets = this.targets.vector(row);
    if (kind === SQUARED) return this.squared(row, scores, targets);
    if (kind === HUBER) return this.huber(row, scores, targets);
    if (kind === PINBALL) return this.pinball(row, scores, targets);
    if (kind === POISSON) return this.poisson(row, scores, targets);
    return this.softmax(row, targets);
  }

  /** The weights of two rows. That of a row past the end is 0. */
  @inline weightsOf(row: i32, end: i32): v128 {
    const weights = this.weights ? this.weights.vector(row) : f64x2.splat(1);
    return row + 1 === end ? f64x2.replace_lane(weights, 1, 0) : weights;
  }

  @inline total(kind: i32, start: i32, end: i32): v128 {
    let total = f64x2.splat(0);
    let row = start;
    do {
      total = Vector.line(total, this.evaluate(kind, row), this.weightsOf(row, end));
      row += 2;
    } while (row < end);
    return total;
  }
}

/**
 * log(1 + exp(score)) - target × score, by way of exp(-|score|), which cannot overflow. Where rows
 * have equal weight, the logarithm of a product replaces the sum of logarithms.
 */
function totalLogisticLoss(job: LossJob, start: i32, end: i32): v128 {
  const ones = f64x2.splat(1);
  const zeros = f64x2.splat(0);
  let total = zeros;
  let product = ones;
  const gradients = job.gradients;
  const allScores = job.scores;
  // The processor overlaps the turns of two short loops better than those of one long one.
  let row = start;
  do {
    gradients[row] = Vector.exp(f64x2.neg(f64x2.abs(allScores.vector(row))));
    row += 2;
  } while (row < end);
  row = start;
  do {
    const scores = allScores.vector(row);
    const targets = job.targets.vector(row);
    const odds = gradients[row];
    const onePlusOdds = f64x2.add(odds, ones);
    const likelier = f64x2.div(ones, onePlusOdds);
    const rarer = f64x2.mul(odds, likelier);
    const probabilities = v128.bitselect(likelier, rarer, f64x2.gt(scores, zeros));
    job.setDerivatives(row, f64x2.sub(probabilities, targets), f64x2.mul(likelier, rarer));

    const linear = f64x2.sub(f64x2.pmax(scores, zeros), f64x2.mul(targets, scores));
    if (job.weights || row + 1 === end) {
      total = Vector.line(total, f64x2.add(linear, Vector.log(onePlusOdds)), job.weightsOf(row, end));
    } else {
      total = f64x2.add(total, linear);
      product = f64x2.mul(product, onePlusOdds);
    }
    row += 2;
  } while (row < end);
  return f64x2.add(total, Vector.log(product));
}

/** The commonest loss gets a copy of the loop with the others compiled out. */
function totalSquaredLoss(job: LossJob, start: i32, end: i32): v128 {
  return job.total(SQUARED, start, end);
}

function totalLoss(job: LossJob, start: i32, end: i32): v128 {
  if (job.kind === LOGISTIC) return totalLogisticLoss(job, start, end);
  return job.kind === SQUARED ? totalSquaredLoss(job, start, end) : job.total(job.kind, start, end);
}

/** A task totals the loss of a block of rows, and writes their derivatives. */
export function evaluateLoss(job: LossJob, task: i32): void {
  const start = job.start + task * ROWS_PER_TASK;
  const end = min(job.end, start + ROWS_PER_TASK);
  job.totals[task] = Vector.sumOfLanes(totalLoss(job, start, end));
}

/** A task writes one class's derivatives for a block of rows, as of the last `evaluateLoss`. */
export function softmaxDerivatives(job: LossJob, task: i32): void {
  const blockCount = (job.end - job.start + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
  const lane = task / blockCount;
  const start = job.start + (task % blockCount) * ROWS_PER_TASK;
  const end = min(job.end, start + ROWS_PER_TASK);
  const output = job.firstOutput + lane;
  const scores = job.scores.from(output * job.scoreStride);
  const ones = f64x2.splat(1);
  let row = start;
  do {
    const probabilities = Vector.exp(f64x2.sub(scores.vector(row), job.normalisers.vector(row)));
    const isClass = v128.and(f64x2.eq(job.targets.vector(row), f64x2.splat(<f64>output)), ones);
    job.setDerivatives(
      lane * job.gradientStride + row,
      f64x2.sub(probabilities, isClass),
      f64x2.mul(probabilities, f64x2.sub(ones, probabilities)),
    );
    row += 2;
  } while (row < end);
}
