import {
  type Features,
  type Label,
  type Matrix,
  type NumericTarget,
  seededRandom,
  type Target,
} from "@ml/core";
import {
  compareLabels,
  indexes,
  listValues,
  option,
  printingRows,
  readClasses,
  readNumbers,
  readWeights,
  requireMemory,
} from "@ml/core/authoring";
import { anyValue, readOptions } from "../evaluation/options.js";
import { meanAndSd } from "../evaluation/summary.js";
import { recode } from "../metrics/inputs.js";
import { scoreWith } from "../scoring/namedMetrics.js";
import { computeOutputs, type PredictorModel, type Truth } from "../scoring/outputs.js";
import { type ChosenMetric, directionOf, type Metric, readScoring } from "../scoring/scoring.js";
import {
  type ColumnKey,
  fillColumn,
  findModelColumn,
  type InspectionOptions,
  inspectionRules,
  readProbeRows,
  requireFittedPredictor,
  stepCounter,
} from "./probe.js";

/** The options of `permutationImportance`. */
export interface PermutationImportanceOptions<Value extends Label = Label> extends InspectionOptions {
  /** One metric. By default accuracy, or r2. */
  readonly scoring?: Metric<Value>;
  /** How many times each column is shuffled. Default 5. */
  readonly nRepeats?: number;
  /** Default 0. */
  readonly seed?: number;
  /** The columns to measure, by default all. Those in an inner list are shuffled together, and get one row. */
  readonly columns?: readonly (ColumnKey | readonly ColumnKey[])[];
}

/** A row of `permutationImportance`. */
export interface ImportanceRow {
  readonly column: string;
  /** How much worse the score gets, on average, whichever way the metric points. */
  readonly importance: number;
  /** Over the repeats. Null if there is only one. */
  readonly sd: number | null;
}

const OWNER = "permutationImportance";

function readTruth(model: PredictorModel, y: Target, rowCount: number): Truth {
  if (model.task === "regression") return { target: readNumbers(y as NumericTarget, "y", rowCount) };
  const actual = readClasses(y, "y", rowCount);
  const classes = [...new Set([...model.classes, ...actual.classes])].sort(compareLabels);
  if (classes.length === model.classes.length + actual.classes.length) {
    throw new RangeError(
      `${OWNER}: y has ${listValues(actual.classes)}, but the model predicts ${listValues(model.classes)}.`,
    );
  }
  return { classes, target: new Float64Array(recode(actual, classes, "y")) };
}

function readImportanceOptions(given: unknown) {
  const isList = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > 0;
  return readOptions<PermutationImportanceOptions & { nRepeats: number; seed: number }>(
    OWNER,
    {
      ...inspectionRules(),
      scoring: { ...anyValue<Metric>(), accepts: "one metric", test: (value) => !Array.isArray(value) },
      nRepeats: option.integer(5, { min: 1 }),
      seed: option.seed(),
      columns: option.custom(
        undefined,
        "a list of columns, or of lists of them",
        (value) => isList(value) && value.every((item) => isList([item].flat())),
      ),
    },
    given,
  );
}

function scoreOn(model: PredictorModel, rows: Matrix, truth: Truth, metric: ChosenMetric): number {
  const outputs = computeOutputs(model, rows, truth.classes, [metric.needs]);
  const score = scoreWith(metric.name, metric, truth, outputs);
  if (typeof score === "number") return score;
  throw new RangeError(`${OWNER}: ${score.reason}`);
}

/**
 * How much a model's score suffers when a column is shuffled (Breiman, 2001), most important first. Use rows
 * that it was not trained on. Columns that stand in for each other each look unimportant alone.
 */
export function permutationImportance<Value extends Label>(
  model: PredictorModel,
  X: Features,
  y: Target<Value>,
  options?: PermutationImportanceOptions<NoInfer<Value>>,
): ImportanceRow[] {
  requireFittedPredictor(OWNER, model);
  const settings = readImportanceOptions(options);
  const { scoring = model.task === "regression" ? "r2" : "accuracy", nRepeats, seed } = settings;
  const [metric] = readScoring(OWNER, scoring, model.task);
  const direction = directionOf(OWNER, metric);
  const { schema } = model;
  const groups = (settings.columns ?? [...schema.columns.keys()]).map((keys) =>
    [keys].flat().map((key) => findModelColumn(OWNER, schema, key)),
  );
  const rows = readProbeRows(model, X, settings);
  const truth = {
    ...readTruth(model, y, rows.rowCount),
    weights: readWeights(settings.weights, rows.rowCount),
  };

  const score = () => scoreOn(model, rows, truth, metric);
  const countStep = stepCounter(groups.length * nRepeats, settings);
  const baseline = score();
  // Every column gets the same shuffles, so its result does not depend on which others are measured.
  requireMemory(4 * nRepeats * rows.rowCount, () => `${OWNER} with ${nRepeats} shuffles`);
  const random = seededRandom(seed);
  const shuffles = Array.from({ length: nRepeats }, () => random.shuffle(indexes(rows.rowCount)));
  const importances = groups.map((columns): ImportanceRow => {
    const originals = columns.map((column) => rows.column(column));
    const arrange = (order: Int32Array) => {
      for (const [place, column] of columns.entries())
        fillColumn(rows, column, (row) => originals[place][order[row]]);
    };
    const losses = shuffles.map((order) => {
      arrange(order);
      const loss = direction * (baseline - score());
      countStep();
      return loss;
    });
    arrange(indexes(rows.rowCount));
    const { mean, sd } = meanAndSd(losses);
    return {
      column: columns.map((column) => schema.columns[column].name).join(" + "),
      importance: mean as number,
      sd,
    };
  });
  return printingRows(importances.sort((a, b) => b.importance - a.importance));
}
