import type { Label } from "@ml/core";
import { gather, indexes, likeliestClasses, moments, sum } from "@ml/core/authoring";

interface Truth {
  /** For classes, their numbers. */
  readonly targets: Float64Array;
  readonly classes: readonly Label[] | undefined;
  readonly weights?: Float64Array;
}

function rSquared(targets: Float64Array, predictions: Float64Array, weights: Float64Array): number {
  const errors = moments(
    targets.map((target, row) => target - predictions[row]),
    weights,
  );
  const rootMeanSquare = Math.hypot(errors.mean, errors.deviation);
  const { mean, deviation } = moments(targets, weights);
  // A constant target scores 1 if it is predicted, up to the rounding of a mean, and otherwise 0.
  if (deviation === 0) return Number(rootMeanSquare <= 1e-12 * Math.abs(mean));
  return 1 - (rootMeanSquare / deviation) ** 2;
}

/** Accuracy or R² over the rows whose outputs are not NaN, or null if there are none. */
export function outOfBagScore(outputs: Float64Array, { targets, classes, weights }: Truth): number | null {
  const width = classes?.length ?? 1;
  const rows = indexes(targets.length).filter(
    (row) => !Number.isNaN(outputs[row * width]) && weights?.[row] !== 0,
  );
  if (rows.length === 0) return null;
  const rowWeights = weights ? gather(weights, rows) : new Float64Array(rows.length).fill(1);
  if (!classes) return rSquared(gather(targets, rows), gather(outputs, rows), rowWeights);
  const predicted = likeliestClasses(outputs, classes);
  const isRight = (row: number) => predicted[row] === classes[targets[row]];
  return sum(rowWeights.filter((_, place) => isRight(rows[place]))) / sum(rowWeights);
}
