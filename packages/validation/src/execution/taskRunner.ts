// Fits and scores one learner on one fold. Every executor runs this same code, and so gets the same scores.
import {
  type AnyLearner,
  type FitOptions,
  type Label,
  type Matrix,
  seededRandom,
  type Target,
} from "@ml/core";
import { classTotals, describeValue, listValues } from "@ml/core/authoring";
import { countPairs } from "../metrics/confusionMatrix.js";
import { codedLabels, NAMED_METRICS, scoreWith } from "../scoring/namedMetrics.js";
import { computeOutputs, type OutputKind, type PredictorModel, type Truth } from "../scoring/outputs.js";
import { decode } from "../scoring/scoring.js";
import { balanceClasses, subsample } from "../splitting/sampling.js";
import { trainRowsOf } from "../splitting/splitter.js";
import { featuresAt, truthAt } from "./dataset.js";
import {
  type FoldTask,
  type Job,
  type Measurement,
  messageOf,
  type Protocol,
  type TaskResult,
} from "./job.js";
import { buildLearner, type LearnerLookup } from "./learnerDescription.js";

/** Folds are kept for the next candidate up to this size. Beyond it, copying rows costs little next to fitting. */
const MOST_CACHED_CELLS = 2 ** 23;
/** For each row: its number, target, label and weight. */
const CELLS_BESIDE_X = 4;
const MOST_CLASSES_IN_CONFUSION = 50;

interface Rows extends Truth {
  readonly rows: Int32Array;
  readonly X: Matrix;
}

interface FoldData {
  readonly train: Rows;
  readonly y: Target;
  readonly test: Rows;
  readonly warnings: readonly string[];
}

/** The rows that a task trains on: the fold's, cut down to `trainRowCount`, and then balanced. */
export function trainingRows(
  protocol: Protocol,
  { fold, trainRowCount = Infinity }: Omit<FoldTask, "id" | "learner">,
): Int32Array {
  const { dataset, sampling, seed } = protocol;
  const classCodes = dataset.classes && dataset.target;
  let rows = trainRowsOf(protocol.folds[fold], dataset.target.length);
  if (!sampling && trainRowCount >= rows.length) return rows;
  const random = seededRandom((seed + Math.imul(fold + 1, 0x9e3779b9)) >>> 0);
  if (trainRowCount < rows.length) rows = subsample(rows, trainRowCount, classCodes, random);
  return sampling && classCodes ? balanceClasses(rows, classCodes, sampling, random) : rows;
}

function absentClassWarnings({ target, classes }: Truth): string[] {
  if (!classes) return [];
  const counts = classTotals(target, classes.length);
  const absent = classes.filter((_, code) => counts[code] === 0);
  if (absent.length === 0) return [];
  const subject =
    absent.length > 1 ? `classes ${listValues(absent)} are` : `class ${describeValue(absent[0])} is`;
  return [`The ${subject} missing from the training rows, and so never predicted.`];
}

function cutFold(protocol: Protocol, task: FoldTask): FoldData {
  const { dataset, folds } = protocol;
  const cut = (rows: Int32Array): Rows => ({ ...truthAt(dataset, rows), rows, X: featuresAt(dataset, rows) });
  const train = cut(trainingRows(protocol, task));
  const y = train.classes ? decode(train.target, train.classes) : train.target;
  return { train, y, test: cut(folds[task.fold].testRows), warnings: absentClassWarnings(train) };
}

/** A learner counts the rows that it was given. The user knows them by their place in X. */
function renumberRow(message: string, rows: Int32Array | undefined): string {
  return message.replace(/^Row (\d+)/, (whole, row) =>
    rows?.[row] === undefined ? whole : `Row ${rows[row]}`,
  );
}

/** As an array, which JSON can hold. */
const plainNumbers = (values: ArrayLike<number>) => decode(values, undefined) as number[];

export type SupervisedFit = (X: Matrix, y: Target<Label>, options: FitOptions) => PredictorModel;

export interface RunnerHooks {
  learnerAt(index: number): AnyLearner;
  readonly fitOptions?: FitOptions;
  onModel?(task: FoldTask, model: PredictorModel): void;
}

export class TaskRunner {
  readonly #folds = new Map<number, FoldData>();
  #trainRowCount: number | undefined;
  readonly #kinds: readonly OutputKind[];

  constructor(
    private readonly protocol: Protocol,
    private readonly hooks: RunnerHooks,
  ) {
    this.#kinds = [...protocol.returns, ...protocol.metrics.map((name) => NAMED_METRICS[name].needs)];
  }

  run(task: FoldTask): TaskResult {
    const warnings: string[] = [];
    let rowsInUse: Int32Array | undefined;
    let start = performance.now();
    const seconds = () => (performance.now() - start) / 1000;
    try {
      const { train, y, test, warnings: foldWarnings } = this.#fold(task);
      const learner = this.hooks.learnerAt(task.learner);
      start = performance.now();
      rowsInUse = train.rows;
      const model = (learner.fit as SupervisedFit)(train.X, y, {
        weights: train.weights,
        ...this.hooks.fitOptions,
      });
      this.hooks.onModel?.(task, model);
      warnings.push(...foldWarnings, ...model.warnings);
      const onTraining = this.protocol.scoresTraining ? this.#measure(model, train, warnings) : undefined;
      rowsInUse = test.rows;
      return {
        id: task.id,
        test: this.#measure(model, test, warnings),
        train: onTraining,
        warnings,
        seconds: seconds(),
      };
    } catch (error) {
      return { id: task.id, error: renumberRow(messageOf(error), rowsInUse), warnings, seconds: seconds() };
    }
  }

  #fold(task: FoldTask): FoldData {
    if (task.trainRowCount !== this.#trainRowCount) this.#folds.clear();
    this.#trainRowCount = task.trainRowCount;
    const data = this.#folds.get(task.fold) ?? cutFold(this.protocol, task);
    const cellCount =
      (data.train.rows.length + data.test.rows.length) * (data.train.X.columnCount + CELLS_BESIDE_X);
    if ((this.#folds.size + 1) * cellCount <= MOST_CACHED_CELLS) this.#folds.set(task.fold, data);
    return data;
  }

  #measure(model: PredictorModel, rows: Rows, warnings: string[]): Measurement {
    const { metrics, returns } = this.protocol;
    const { classes, X } = rows;
    const outputs = computeOutputs(model, X, classes, this.#kinds, {
      onWarning: (message) => warnings.push(message),
    });
    const returned = (kind: OutputKind) =>
      returns.includes(kind) ? plainNumbers(outputs[kind] ?? []) : undefined;
    const hasConfusion = classes && classes.length <= MOST_CLASSES_IN_CONFUSION && outputs.predictions;
    return {
      scores: metrics.map((name) => scoreWith(name, NAMED_METRICS[name], rows, outputs)),
      confusion: hasConfusion ? countPairs(codedLabels(rows, outputs)) : undefined,
      predictions: returned("predictions"),
      probabilities: returned("probabilities"),
    };
  }
}

/** The function that runs a job's tasks, wherever it is. It never throws: a failure is a result with an `error`. */
export function taskRunner(job: Job, lookUp: LearnerLookup): (task: FoldTask) => TaskResult {
  const learners: AnyLearner[] = [];
  function learnerAt(index: number): AnyLearner {
    learners[index] ??= buildLearner(job.learners[index], lookUp);
    return learners[index];
  }
  const runner = new TaskRunner(job, { learnerAt });
  return (task) => runner.run(task);
}
