// Scores a model on rows that it has not seen, beside the best constant for its training rows.
import { type ClassifierModel, type Label, Matrix, type RegressorModel, type Table } from "@ml/core";
import { classTotals, countOf, likeliestClasses, moments, readClasses } from "@ml/core/authoring";
import {
  accuracy,
  type ConfusionMatrix,
  confusionMatrix,
  logLoss,
  r2,
  rmse,
  rocAuc,
  type SupervisedSplit,
} from "@ml/validation";
import type { TrainingPlan } from "./planTraining.js";

export type MetricName = "accuracy" | "logLoss" | "rocAuc" | "rmse" | "r2";

/** Both are null if the held-out rows leave the metric undefined, by all having the same target. */
export interface Score {
  readonly metric: MetricName;
  readonly model: number | null;
  readonly baseline: number | null;
}

export interface HeldOutScores {
  readonly trainRowCount: number;
  readonly testRowCount: number;
  /** What the baseline always predicts: the commonest class, or the mean. */
  readonly baselinePrediction: Label;
  readonly scores: readonly Score[];
  readonly confusionMatrix?: ConfusionMatrix;
}

type Split = SupervisedSplit<Table, TrainingPlan["y"]>;
type Comparison = Omit<HeldOutScores, "trainRowCount" | "testRowCount">;

const ROWS_FOR_A_STEADY_SCORE = 30;

const varies = (values: TrainingPlan["y"]) => values.some((value) => value !== values[0]);

/** A function that applies a metric to the model's output and to the baseline's. */
function comparing<Output>(model: Output, baseline: Output) {
  return (metric: MetricName, measure: (output: Output) => number | null): Score => ({
    metric,
    model: measure(model),
    baseline: measure(baseline),
  });
}

// Levels that only the held-out rows have are an accident of the split, and no news to the user.
const QUIETLY = { onWarning: () => {} };

function compareClassifier(model: ClassifierModel, { XTest, yTrain, yTest }: Split): Comparison {
  const { classes } = model;
  const shares = classTotals(readClasses<Label>(yTrain, "y").codes, classes.length).map(
    (total) => total / yTrain.length,
  );
  const constant = Matrix.zeros(yTest.length, classes.length);
  for (let row = 0; row < yTest.length; row++) constant.data.set(shares, row * classes.length);
  const probabilities = model.predictProba(XTest, QUIETLY);
  const labelsOf = ({ data }: Matrix) => likeliestClasses(data, classes);
  const compare = comparing(probabilities, constant);
  return {
    baselinePrediction: likeliestClasses(shares, classes)[0],
    scores: [
      compare("accuracy", (output) => accuracy(yTest, labelsOf(output))),
      compare("logLoss", (output) => logLoss(yTest, output, { classes })),
      compare("rocAuc", (output) => (varies(yTest) ? rocAuc(yTest, output, { classes }) : null)),
    ],
    confusionMatrix: confusionMatrix<Label>(yTest, labelsOf(probabilities), { classes }),
  };
}

function compareRegressor(model: RegressorModel, split: Split): Comparison {
  const truth = split.yTest as Float64Array;
  const { mean } = moments(split.yTrain as Float64Array);
  const compare = comparing(model.predict(split.XTest, QUIETLY), new Float64Array(truth.length).fill(mean));
  return {
    baselinePrediction: mean,
    scores: [
      compare("rmse", (output) => rmse(truth, output)),
      compare("r2", (output) => (varies(truth) ? r2(truth, output) : null)),
    ],
  };
}

export function scoreHeldOut(model: ClassifierModel | RegressorModel, split: Split): HeldOutScores {
  return {
    trainRowCount: split.trainRows.length,
    testRowCount: split.testRows.length,
    ...(model.task === "classification" ? compareClassifier(model, split) : compareRegressor(model, split)),
  };
}

/** What a reader should know before trusting the scores. */
export function doubtsAbout({ testRowCount, scores }: HeldOutScores): string[] {
  if (testRowCount < ROWS_FOR_A_STEADY_SCORE) {
    return [`The scores come from only ${countOf(testRowCount, "row")}, so they are rough.`];
  }
  const { model, baseline } = scores.find(({ metric }) => metric === "logLoss" || metric === "rmse") as Score;
  const name = scores.some(({ metric }) => metric === "rmse") ? "RMSE" : "log loss";
  return Number(model) < Number(baseline) ? [] : [`The model's ${name} is no better than a constant's.`];
}
