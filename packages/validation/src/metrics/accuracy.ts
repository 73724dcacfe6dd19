import type { Label, Target } from "@ml/core";
import { type MetricOptions, meanOverRows, readLabelPair, readMetricOptions } from "./inputs.js";

/** The share of rows whose predicted class is the true one. */
export function accuracy(truth: Target<Label>, predictions: Target<Label>, options?: MetricOptions): number {
  const [actual, predicted] = readLabelPair(truth, predictions);
  const rowCount = actual.codes.length;
  const { weights } = readMetricOptions("accuracy", rowCount, options, {});
  return meanOverRows(rowCount, weights, (row) =>
    Number(actual.classes[actual.codes[row]] === predicted.classes[predicted.codes[row]]),
  );
}
