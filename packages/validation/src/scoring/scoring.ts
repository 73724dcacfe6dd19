// The option `scoring`: metrics by name, and the user's own.
import { type Label, Matrix } from "@ml/core";
import { classSchema, describeValue, isPlainObject, option, resolveOptions } from "@ml/core/authoring";
import type { PredictionTask } from "../guessTask.js";
import { type MetricName, NAMED_METRICS, probabilityMatrix, type Scorer } from "./namedMetrics.js";
import type { Outputs, Truth } from "./outputs.js";

/** `weights` is there only if the rows have them. */
export type MetricFunction<Value extends Label, Output = Value[]> = {
  // As a method it is compared bivariantly, so a function of numbers also suits a table's column.
  score(truth: Value[], output: Output, options: { readonly weights?: Float64Array }): number;
}["score"];

/** A metric of the user's own. The columns of the probabilities are the sorted classes of all y. */
export type CustomMetric<Value extends Label = Label> = {
  readonly name: string;
  readonly greaterIsBetter: boolean;
} & (
  | { readonly score: MetricFunction<Value> }
  | { readonly scoreProbabilities: MetricFunction<Value, Matrix> }
);

/** `CallableFunction` admits the library's metrics of probabilities. A second signature would leave a user's arrow function untyped. */
export type Metric<Value extends Label = Label> =
  MetricName | CustomMetric<Value> | MetricFunction<Value> | CallableFunction;

/** One metric or several. The first is the one that ranks. */
export type Scoring<Value extends Label = Label> = Metric<Value> | readonly Metric<Value>[];

export interface ChosenMetric extends Scorer {
  readonly name: string;
  /** Whether it is the user's code, which only the calling thread can run. */
  readonly isCustom: boolean;
}

export function decode(values: ArrayLike<number>, classes: readonly Label[] | undefined): Label[] {
  const labels = new Array<Label>(values.length);
  for (let row = 0; row < labels.length; row++) labels[row] = classes ? classes[values[row]] : values[row];
  return labels;
}

interface CustomFields {
  readonly name?: string;
  readonly greaterIsBetter?: boolean;
  readonly score?: MetricFunction<Label>;
  readonly scoreProbabilities?: MetricFunction<Label, Matrix>;
}

function customScorer({ name, greaterIsBetter, score, scoreProbabilities }: CustomFields): ChosenMetric {
  function scoreOutputs(truth: Truth, outputs: Outputs): number {
    const { classes, weights } = truth;
    const actual = decode(truth.target, classes);
    const options = weights ? { weights: weights.slice() } : {};
    if (!scoreProbabilities)
      return (score as MetricFunction<Label>)(actual, decode(outputs.predictions ?? [], classes), options);
    const { data, shape } = probabilityMatrix(truth, outputs);
    return scoreProbabilities(actual, new Matrix(data, shape, classSchema(classes ?? [])), options);
  }
  const needs = scoreProbabilities ? "probabilities" : "predictions";
  return { name: name || "score", greaterIsBetter, needs, isCustom: true, score: scoreOutputs };
}

function readCustomMetric(owner: string, given: object, task: PredictionTask): ChosenMetric {
  const functionRule = option.custom(undefined, "a function", (value) => typeof value === "function");
  const fields = resolveOptions<CustomFields>(
    `${owner}'s scoring`,
    {
      name: option.custom(undefined, "text", (value) => typeof value === "string"),
      greaterIsBetter: { ...option.boolean(true), fallback: undefined },
      score: functionRule,
      scoreProbabilities: functionRule,
    },
    given,
  );
  if (!fields.score === !fields.scoreProbabilities) {
    throw new TypeError(`${owner}: a metric of your own needs either score or scoreProbabilities.`);
  }
  if (fields.scoreProbabilities && task === "regression")
    throw new TypeError(`${owner}: a regressor gives no probabilities.`);
  return customScorer(fields);
}

function readMetric(owner: string, given: unknown, task: PredictionTask): ChosenMetric {
  const named = Object.entries(NAMED_METRICS);
  const [name, metric] = named.find(([key, { alias }]) => given === key || (alias && given === alias)) ?? [];
  if (name && metric?.task === task) return { ...metric, name, isCustom: false };
  if (!name && typeof given === "function")
    return customScorer({ name: given.name, score: given as MetricFunction<Label> });
  if (isPlainObject(given)) return readCustomMetric(owner, given, task);
  const offered = named.filter(([, other]) => other.task === task).map(([key]) => key);
  throw new TypeError(
    `${owner}: scoring for ${task} must be one of ${offered.join(", ")}, or a metric of your own; got ${describeValue(name ?? given)}.`,
  );
}

const OTHER_COLUMNS = ["fold", "seconds", "rank", "error", "round", "resources"];

/** The defaults are caret's. */
export function readScoring(owner: string, given: unknown, task: PredictionTask): ChosenMetric[] {
  const defaults = task === "classification" ? ["accuracy", "kappa"] : ["rmse", "r2", "mae"];
  const metrics = [given === undefined ? defaults : given]
    .flat()
    .map((metric) => readMetric(owner, metric, task));
  if (metrics.length === 0) throw new TypeError(`${owner}: scoring is empty.`);
  const twin = metrics.find(({ name }, place) => metrics.findIndex((other) => other.name === name) < place);
  const clash = metrics.find(({ name }) => OTHER_COLUMNS.includes(name));
  if (clash)
    throw new TypeError(
      `${owner}: a metric cannot be named "${clash.name}", which is another column of the results.`,
    );
  if (twin) throw new TypeError(`${owner}: scoring has two metrics named ${describeValue(twin.name)}.`);
  return metrics;
}

/** 1 if greater is better, and -1 if not. Guessing wrongly would pick the worst model, so this does not guess. */
export function directionOf(owner: string, { name, greaterIsBetter }: ChosenMetric): 1 | -1 {
  if (greaterIsBetter !== undefined) return greaterIsBetter ? 1 : -1;
  throw new TypeError(
    `${owner}: is a greater ${describeValue(name)} better? Give the metric as { name, score, greaterIsBetter }.`,
  );
}
