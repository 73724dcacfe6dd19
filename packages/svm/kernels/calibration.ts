// The derivatives of the cross-entropy of softmax(slope × scores), for Newton's method on the slope.
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";

@unmanaged
class SoftmaxMoments {
  /** Row pairs, then classes, then the pair's two rows. Each row's greatest score is 0. */
  scores: Span<f64>;
  weights: Span<f64>;
  rowCount: i32;
  classCount: i32;
  slope: f64;

  /** Weighted sums, over the rows, of the mean and variance of the score under the probabilities. */
  mean: f64;
  variance: f64;
}

export function softmaxMoments(job: SoftmaxMoments): void {
  const slope = f64x2.splat(job.slope);
  const zero = f64x2.splat(0);
  let means = zero;
  let variances = zero;
  let scores = job.scores;
  for (let row = 0; row < job.rowCount; row += 2) {
    let total = zero;
    let first = zero;
    let second = zero;
    const end = scores.from(2 * job.classCount);
    do {
      const score = scores.vector(0);
      const odds = Vector.exp(f64x2.pmax(f64x2.mul(slope, score), f64x2.splat(-300)));
      total = f64x2.add(total, odds);
      first = Vector.line(first, odds, score);
      second = Vector.line(second, f64x2.mul(odds, score), score);
      scores = scores.from(2);
    } while (scores !== end);
    const mean = f64x2.div(first, total);
    const variance = f64x2.sub(f64x2.div(second, total), f64x2.mul(mean, mean));
    means = Vector.line(means, job.weights.vector(row), mean);
    variances = Vector.line(variances, job.weights.vector(row), variance);
  }
  job.mean = Vector.sumOfLanes(means);
  job.variance = Vector.sumOfLanes(variances);
}
