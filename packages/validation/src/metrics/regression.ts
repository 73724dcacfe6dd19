import type { NumericTarget } from "@ml/core";
import { moments, readNumbers } from "@ml/core/authoring";
import { type MetricOptions, readMetricOptions, requireSameLength } from "./inputs.js";

interface Compared {
  readonly actual: Float64Array;
  readonly weights?: Float64Array;
  /** Half the root mean square error: the difference of two halves cannot overflow. */
  readonly halfError: number;
}

function compare(
  metric: string,
  truth: NumericTarget,
  predictions: NumericTarget,
  options: MetricOptions | undefined,
): Compared {
  const allActual = readNumbers(truth, "truth");
  const predicted = readNumbers(predictions, "predictions");
  requireSameLength(allActual.length, predicted.length, "prediction");
  const { weights: allWeights } = readMetricOptions(metric, allActual.length, options, {});
  const counted = (values: Float64Array) =>
    allWeights ? values.filter((_, row) => allWeights[row] > 0) : values;

  const weights = allWeights && counted(allWeights);
  const halfErrors = allActual.map((value, row) => value / 2 - predicted[row] / 2);
  const { mean, deviation } = moments(counted(halfErrors), weights);
  return { actual: counted(allActual), weights, halfError: Math.hypot(mean, deviation) };
}

/** The root of the mean squared error, in the units of the target. */
export function rmse(truth: NumericTarget, predictions: NumericTarget, options?: MetricOptions): number {
  return 2 * compare("rmse", truth, predictions, options).halfError;
}

/** 1 - (mean squared error) / (variance of the truth): 1 is perfect, and 0 is as good as the truth's mean. */
export function r2(truth: NumericTarget, predictions: NumericTarget, options?: MetricOptions): number {
  const { actual, weights, halfError } = compare("r2", truth, predictions, options);
  const { deviation } = moments(actual, weights);
  if (deviation === 0)
    throw new RangeError(`r2 is undefined when every true value is the same, ${actual[0]}.`);
  return 1 - (2 * (halfError / deviation)) ** 2;
}
