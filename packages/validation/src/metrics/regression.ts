import type { NumericTarget } from "@ml/core";
import { moments, readNumbers } from "@ml/core/authoring";
import {
  type MetricOptions,
  meanOverRows,
  readMetricOptions,
  requireSameLength,
  UndefinedMetric,
} from "./inputs.js";

interface Compared {
  readonly actual: Float64Array;
  readonly weights?: Float64Array;
  /** Half of each error: the difference of two halves cannot overflow. */
  readonly halfErrors: Float64Array;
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
  // The predictions are a copy, and are not needed again.
  const halfErrors = predicted;
  for (let row = 0; row < halfErrors.length; row++) halfErrors[row] = allActual[row] / 2 - predicted[row] / 2;
  return { actual: counted(allActual), weights, halfErrors: counted(halfErrors) };
}

function halfRootMeanSquare({ halfErrors, weights }: Compared): number {
  const { mean, deviation } = moments(halfErrors, weights);
  return Math.hypot(mean, deviation);
}

/** The root of the mean squared error, in the units of the target. */
export function rmse(truth: NumericTarget, predictions: NumericTarget, options?: MetricOptions): number {
  return 2 * halfRootMeanSquare(compare("rmse", truth, predictions, options));
}

/** The mean absolute error, in the units of the target. */
export function mae(truth: NumericTarget, predictions: NumericTarget, options?: MetricOptions): number {
  const { halfErrors, weights } = compare("mae", truth, predictions, options);
  for (let row = 0; row < halfErrors.length; row++) halfErrors[row] = Math.abs(halfErrors[row]);
  return 2 * moments(halfErrors, weights).mean;
}

/** The mean of |error / truth|, as a fraction: 0.1 is 10%. */
export function mape(truth: NumericTarget, predictions: NumericTarget, options?: MetricOptions): number {
  const { actual, halfErrors, weights } = compare("mape", truth, predictions, options);
  if (actual.includes(0)) throw new UndefinedMetric("mape is undefined when a true value is 0.");
  return 2 * meanOverRows(actual.length, weights, (row) => Math.abs(halfErrors[row] / actual[row]));
}

/** 1 - (mean squared error) / (variance of the truth): 1 is perfect, and 0 is as good as the truth's mean. */
export function r2(truth: NumericTarget, predictions: NumericTarget, options?: MetricOptions): number {
  const compared = compare("r2", truth, predictions, options);
  const { deviation } = moments(compared.actual, compared.weights);
  if (deviation === 0) throw new UndefinedMetric("r2 is undefined when every true value is the same.");
  return 1 - (2 * (halfRootMeanSquare(compared) / deviation)) ** 2;
}
