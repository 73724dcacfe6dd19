// How well predicted classes agree with the true ones, over all classes at once.
import type { Label, Target } from "@ml/core";
import { type ClassMetricOptions, readLabels, UndefinedMetric } from "./inputs.js";
import { type Tally, tally, total } from "./tally.js";

export function accuracyOf(counts: Tally): number {
  return total(counts.hits) / counts.total;
}

export function balancedAccuracyOf({ hits, actual }: Tally): number {
  const recalls = hits.map((hit, code) => hit / actual[code]).filter((_, code) => actual[code] > 0);
  return total(recalls) / recalls.length;
}

/** The chance that two independent labels, drawn with these class totals, differ: Σ p(1 - q). */
function chanceOfDiffering(first: readonly number[], second: readonly number[]): number {
  const [firstTotal, secondTotal] = [total(first), total(second)];
  let chance = 0;
  for (let code = 0; code < first.length; code++) {
    chance += (first[code] / firstTotal) * ((secondTotal - second[code]) / secondTotal);
  }
  return chance;
}

export function kappaOf(counts: Tally): number {
  const expectedErrors = chanceOfDiffering(counts.actual, counts.predicted);
  if (expectedErrors > 0) return 1 - (1 - accuracyOf(counts)) / expectedErrors;
  throw new UndefinedMetric("kappa is undefined when the truth and the predictions are all of one class.");
}

/** The correlation of the true and the predicted indicators (Gorodkin, 2004). */
export function mccOf(counts: Tally): number {
  const { actual, predicted } = counts;
  const covariance = chanceOfDiffering(actual, predicted) - (1 - accuracyOf(counts));
  const variances = chanceOfDiffering(actual, actual) * chanceOfDiffering(predicted, predicted);
  return variances > 0 ? Math.max(-1, Math.min(1, covariance / Math.sqrt(variances))) : 0;
}

export type LabelMetric = (
  truth: Target<Label>,
  predictions: Target<Label>,
  options?: ClassMetricOptions,
) => number;

function labelMetric(name: string, formula: (counts: Tally) => number): LabelMetric {
  return (truth, predictions, options) => formula(tally(readLabels(name, [truth, predictions, options], {})));
}

/** The share of rows whose predicted class is the true one. */
export const accuracy: LabelMetric = /* @__PURE__ */ labelMetric("accuracy", accuracyOf);

/** The mean recall of the classes that the truth has. */
export const balancedAccuracy: LabelMetric = /* @__PURE__ */ labelMetric(
  "balancedAccuracy",
  balancedAccuracyOf,
);

/** Cohen's kappa: 1 - (errors) / (errors expected if the predictions were shuffled). */
export const kappa: LabelMetric = /* @__PURE__ */ labelMetric("kappa", kappaOf);

/** Matthews' correlation coefficient, from -1 to 1. It is 0 if either side has only one class. */
export const mcc: LabelMetric = /* @__PURE__ */ labelMetric("mcc", mccOf);
