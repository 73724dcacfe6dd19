// The data, folds and metrics of one call, checked before anything is fitted.
import type { Features, Target } from "@ml/core";
import { readDataset } from "../execution/dataset.js";
import type { Protocol } from "../execution/job.js";
import type { PredictionTask } from "../guessTask.js";
import type { MetricName } from "../scoring/namedMetrics.js";
import type { OutputKind } from "../scoring/outputs.js";
import { type ChosenMetric, readScoring } from "../scoring/scoring.js";
import { readGroups } from "../splitting/splitter.js";
import { planFolds, type Settings } from "./options.js";

export interface Study {
  /** The function that the user called, for messages. */
  readonly owner: string;
  readonly settings: Settings;
  readonly protocol: Protocol;
  readonly metrics: readonly ChosenMetric[];
  /**
   * Whether each metric is computed once, over the predictions of all folds. It is when every fold tests one
   * row, as in caret: one row has no kappa or R², and the mean of its RMSEs would be the MAE.
   */
  readonly isPooled: boolean;
  /** The outputs that are kept after scoring. */
  readonly keeps: readonly OutputKind[];
  /** By `performance.now()`. */
  readonly startTime: number;
}

export interface StudyInputs {
  readonly task: PredictionTask;
  readonly X: Features;
  readonly y: Target;
  readonly keeps?: readonly OutputKind[];
  readonly scoresTraining?: boolean;
}

export function prepareStudy(owner: string, settings: Settings, inputs: StudyInputs): Study {
  const startTime = performance.now();
  const { task, X, y, scoresTraining = false } = inputs;
  const { sampling, seed } = settings;
  if (sampling && task === "regression")
    throw new TypeError(`${owner}: sampling balances classes, so it needs a classifier.`);
  const metrics = readScoring(owner, settings.scoring, task);
  const dataset = readDataset(task, X, y, settings.weights);
  const rowCount = dataset.target.length;
  const folds = planFolds(owner, settings, {
    rowCount,
    groups: readGroups(settings.groups, rowCount),
    [dataset.classes ? "classCodes" : "quantities"]: dataset.target,
  });

  const isPooled = folds.length > 1 && folds.every(({ testRows }) => testRows.length === 1);
  const keeps = [...(inputs.keeps ?? []), ...(isPooled ? metrics.map(({ needs }) => needs) : [])];
  const returns = [
    ...new Set([...keeps, ...metrics.filter(({ isCustom }) => isCustom).map(({ needs }) => needs)]),
  ];
  const names = metrics.filter(({ isCustom }) => !isCustom).map(({ name }) => name as MetricName);
  const protocol = { dataset, folds, sampling, seed, metrics: names, returns, scoresTraining };
  return { owner, settings, protocol, metrics, isPooled, keeps, startTime };
}

export function secondsSince({ startTime }: Study): number {
  return (performance.now() - startTime) / 1000;
}

/** The training rows of the fold that has fewest. */
export function leastTrainRowCount({ protocol: { folds, dataset } }: Study): number {
  const counts = folds.map(
    ({ trainRows, testRows }) => trainRows?.length ?? dataset.target.length - testRows.length,
  );
  return counts.reduce((least, count) => Math.min(least, count));
}
