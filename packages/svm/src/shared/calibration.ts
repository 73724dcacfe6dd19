// Probabilities from a score for each class: softmax(slope × scores), which keeps their order.
import { classTotals, ONE_TASK, withArena } from "@ml/core/authoring";
import { SoftmaxMoments, softmaxMoments } from "../generated/calibration.js";

/** Scores that predict nothing on held-out rows get this slope, which still keeps their order. */
export const LEAST_SLOPE = 1e-3;
const MAX_STEPS = 60;

export interface ScoredRows {
  readonly classCount: number;
  /** Row by row. With two classes there is only the score of the second, and the first has 0. */
  readonly scores: Float64Array;
  readonly codes: ArrayLike<number>;
  /** Rows of weight 0 are ignored. */
  readonly weights: Float64Array;
}

/** Platt's targets: a row of a class with n rows is given the probability (n + 1) / (n + 2), not 1. */
export function doubtsOf({ classCount, codes, weights }: ScoredRows): Float64Array {
  const totals = classTotals(codes, classCount, weights);
  const counts = new Float64Array(classCount);
  for (let row = 0; row < weights.length; row++) counts[codes[row]] += Number(weights[row] > 0);
  return totals.map((total, code) => 1 / (Math.max(total, counts[code]) + 2));
}

/** Lays the scores out for the kernel, and gives Σ weight × the score expected under the targets. */
function packScores(rows: ScoredRows, packed: Float64Array): number {
  const { classCount, scores, codes, weights } = rows;
  const doubts = doubtsOf(rows);
  let expected = 0;
  for (let row = 0; row < weights.length; row++) {
    if (weights[row] === 0) continue;
    const start = (row & ~1) * classCount + (row & 1);
    let greatest = -Infinity;
    for (let code = 0; code < classCount; code++) {
      const score = classCount === 2 ? code * scores[row] : scores[row * classCount + code];
      packed[start + 2 * code] = score;
      greatest = Math.max(greatest, score);
    }
    let total = 0;
    for (let code = 0; code < classCount; code++) {
      packed[start + 2 * code] -= greatest;
      total += packed[start + 2 * code];
    }
    const own = packed[start + 2 * codes[row]];
    expected += weights[row] * (own + doubts[codes[row]] * ((total - own) / (classCount - 1) - own));
  }
  return expected;
}

/** The slope of least cross-entropy, at which the mean score under the probabilities is that under the targets. */
export function fitSlope(rows: ScoredRows): number {
  return withArena((arena) => {
    const { classCount } = rows;
    const rowCount = rows.weights.length + (rows.weights.length & 1);
    const scores = arena.allocate(Float64Array, rowCount * classCount);
    const weights = arena.allocate(Float64Array, rowCount);
    const job = arena.struct(SoftmaxMoments, { scores, weights, rowCount, classCount });
    weights.view.set(rows.weights);
    const expected = packScores(rows, scores.view);

    let low = 0;
    let high = Infinity;
    let slope = 2;
    for (let step = 0; step < MAX_STEPS && high > LEAST_SLOPE; step++) {
      job.slope = slope;
      arena.run(softmaxMoments, job, ONE_TASK);
      if (job.mean === expected) break;
      if (job.mean < expected) low = slope;
      else high = slope;
      const next = slope + (expected - job.mean) / job.variance;
      if (Math.abs(next - slope) < 0.02 * slope) return Math.max(LEAST_SLOPE, next);
      slope = next > low && next < Math.min(high, 16 * slope) ? next : Math.min(4 * slope, (low + high) / 2);
    }
    return Math.max(LEAST_SLOPE, slope);
  });
}

/** A calibration, fitted when it is first wanted: a search by accuracy never asks. The rows are then let go. */
export function defer<Rows, Fitted>(fit: (rows: Rows) => Fitted, rows: Rows): () => Fitted {
  let state: { rows: Rows } | { fitted: Fitted } = { rows };
  return () => {
    if ("rows" in state) state = { fitted: fit(state.rows) };
    return state.fitted;
  };
}

/** One that is known already. A closure made here holds nothing else of the fit. */
export function settled<Fitted>(fitted: Fitted): () => Fitted {
  return () => fitted;
}

/** Turns each class's odds against the winner into probabilities, in place. The winner's is strictly the greatest. */
export function normaliseOdds(values: Float64Array, start: number, classCount: number, winner: number): void {
  let total = 0;
  for (let code = 0; code < classCount; code++) {
    const odds = code === winner ? 1 : Math.min(1 - 1e-12, values[start + code]);
    values[start + code] = odds;
    total += odds;
  }
  for (let code = 0; code < classCount; code++) values[start + code] /= total;
}
