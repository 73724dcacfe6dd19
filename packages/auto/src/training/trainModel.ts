import type { ClassifierModel, FitOptions, Label, Progress, RegressorModel, Table } from "@ml/core";
import { countOf, isPlainObject, option, resolveOptions } from "@ml/core/authoring";
import { type PredictionTask, trainTestSplit } from "@ml/validation";
import type { LeftOutColumn } from "../columns/chooseFeatures.js";
import { defaultFamily, findFamily } from "../families.js";
import type { TrainingPlan } from "./planTraining.js";
import { doubtsAbout, type HeldOutScores, scoreHeldOut } from "./scoreHeldOut.js";

export interface TrainingProgress extends Progress {
  /** "scoring" fits without the held-out rows, and "final" on all of them. */
  readonly stage: "scoring" | "final";
  readonly rowCount: number;
}

export interface TrainOptions {
  /** A family's name. Default "gradient-boosting". */
  readonly model?: string;
  /** The learner's own options. */
  readonly learnerOptions?: Readonly<Record<string, unknown>>;
  /** The share, or the number, of rows to hold out. With 0 there are no scores. Default 0.2. */
  readonly testSize?: number;
  /** For the split and the learner. Default 0. */
  readonly seed?: number;
  readonly onProgress?: (progress: TrainingProgress) => void;
  readonly signal?: AbortSignal;
}

export interface Importance {
  readonly column: string;
  readonly importance: number;
}

/** What was decided and how well it went, as plain data. */
export interface TrainingReport {
  readonly model: string;
  readonly target: string;
  readonly task: PredictionTask;
  readonly taskReason: string;
  readonly classes?: readonly Label[];
  /** The rows that the final model was fitted on: all that have a target. */
  readonly rowCount: number;
  readonly missingTargetCount: number;
  readonly features: readonly string[];
  readonly leftOut: readonly LeftOutColumn[];
  readonly seed: number;
  /** From a model fitted without the held-out rows. Null if there were none. */
  readonly heldOut: HeldOutScores | null;
  /** Of the final model, the highest first. Empty if its family has none. */
  readonly importances: readonly Importance[];
  readonly warnings: readonly string[];
}

export interface TrainedModel {
  readonly model: ClassifierModel | RegressorModel;
  readonly report: TrainingReport;
}

type Predictor = TrainedModel["model"];
type Fit = (X: Table, y: TrainingPlan["y"], options: FitOptions) => Predictor;
type Settings = Required<Omit<TrainOptions, "onProgress" | "signal">> &
  Pick<TrainOptions, "onProgress" | "signal">;

function resolveTrainOptions(given: TrainOptions | undefined): Settings {
  return resolveOptions<Settings>(
    "trainModel",
    {
      model: option.custom(defaultFamily, "a family's name", (value) => typeof value === "string"),
      learnerOptions: option.custom({}, "an object", isPlainObject),
      testSize: option.number(0.2, { min: 0 }),
      seed: option.seed(),
      onProgress: option.custom(undefined, "a function", (value) => typeof value === "function"),
      signal: option.custom(undefined, "an AbortSignal", (value) => value instanceof AbortSignal),
    },
    given,
  );
}

function fitterFor(task: PredictionTask, { model, learnerOptions, seed }: Settings): Fit {
  const create = findFamily(model)[task];
  const seeding = "seed" in create().options ? { seed } : {};
  return create({ ...seeding, ...learnerOptions }).fit as Fit;
}

function rankColumns(model: Predictor): Importance[] {
  const { featureImportances = [] } = model as { featureImportances?: readonly number[] };
  return featureImportances
    .map((importance, column) => ({ column: model.schema.columns[column].name, importance }))
    .sort((a, b) => b.importance - a.importance);
}

/** Scores a learner on held-out rows, and then fits it again on all the rows. */
export function trainModel(plan: TrainingPlan, options?: TrainOptions): TrainedModel {
  const settings = resolveTrainOptions(options);
  const { testSize, seed, onProgress, signal } = settings;
  const { X, y, target, task, taskReason, missingTargetCount, leftOut } = plan;
  const fit = fitterFor(task, settings);
  const watching = (stage: TrainingProgress["stage"], { rowCount }: Table): FitOptions => ({
    signal,
    onProgress: onProgress && ((progress) => onProgress({ ...progress, stage, rowCount })),
  });

  const warnings = [...plan.warnings];
  const stratify = task === "classification";
  let heldOut: HeldOutScores | null = null;
  if (testSize > 0 && stratify && new Set<Label>(y).size === y.length) {
    warnings.push(
      `There are no scores: each of the ${countOf(y.length, "row")} is the only one of its class.`,
    );
  } else if (testSize > 0) {
    const split = trainTestSplit(X, y, { testSize, seed, stratify });
    heldOut = scoreHeldOut(fit(split.XTrain, split.yTrain, watching("scoring", split.XTrain)), split);
    warnings.push(...doubtsAbout(heldOut));
  }

  const model = fit(X, y, watching("final", X));
  const report: TrainingReport = {
    model: settings.model,
    target,
    task,
    taskReason,
    ...(model.task === "classification" && { classes: model.classes }),
    rowCount: X.rowCount,
    missingTargetCount,
    features: X.columnNames,
    leftOut,
    seed,
    heldOut,
    importances: rankColumns(model),
    warnings: [...warnings, ...model.warnings],
  };
  return { model, report };
}
