// Copies a fold's rows out of the dataset, ready for a learner.
import { type AnyMatrix, seededRandom, type Target } from "@ml/core";
import { classTotals, describeValue, listValues } from "@ml/core/authoring";
import type { Truth } from "../scoring/outputs.js";
import { decode } from "../scoring/scoring.js";
import { balanceClasses, subsample } from "../splitting/sampling.js";
import { trainRowsOf } from "../splitting/splitter.js";
import { featuresAt, schemaIn, truthAt } from "./dataset.js";
import type { FoldTask, Protocol } from "./job.js";

/** A fold that is asked for again is kept for the next candidate, if all together are no larger than this. */
const MOST_CACHED_CELLS = 2 ** 23;
/** For each row: its number, target, label and weight. */
const CELLS_BESIDE_X = 4;

export interface Rows extends Truth {
  readonly rows: Int32Array;
  readonly X: AnyMatrix;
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

export class FoldCutter {
  readonly #cached = new Map<number, FoldData>();
  readonly #cutBefore = new Set<number>();
  #trainRowCount: number | undefined;
  /** Fresh memory costs more than the copying, so a fold that is not cached takes the last one's. */
  #scratch = new Float64Array(0);

  /** With `keepsModels`, no fold is written over: a model that was made by hand may hold on to its rows. */
  constructor(
    private readonly protocol: Protocol,
    private readonly keepsModels: boolean,
  ) {}

  /** The result is good until the next call. */
  cut(task: FoldTask): FoldData {
    if (task.trainRowCount !== this.#trainRowCount) this.#cached.clear();
    this.#trainRowCount = task.trainRowCount;
    const cached = this.#cached.get(task.fold);
    if (cached) return cached;

    const { dataset, folds } = this.protocol;
    const [trainRows, { testRows }] = [trainingRows(this.protocol, task), folds[task.fold]];
    const rowCount = trainRows.length + testRows.length;
    const width = schemaIn(dataset).columns.length;
    const cellsPerRow = dataset.cells.length / dataset.target.length;
    const isCached =
      this.#cutBefore.has(task.fold) &&
      folds.length * rowCount * (cellsPerRow + CELLS_BESIDE_X) <= MOST_CACHED_CELLS;
    this.#cutBefore.add(task.fold);
    const isReused = !isCached && !this.keepsModels && !dataset.layout;
    if (isReused && this.#scratch.length < rowCount * width)
      this.#scratch = new Float64Array(rowCount * width);

    const rowsAt = (rows: Int32Array, first: number): Rows => {
      const cells = isReused
        ? this.#scratch.subarray(first * width, (first + rows.length) * width)
        : undefined;
      const { target, classes, weights } = truthAt(dataset, rows);
      return { target, classes, weights, rows, X: featuresAt(dataset, rows, cells) };
    };
    const [train, test] = [rowsAt(trainRows, 0), rowsAt(testRows, trainRows.length)];
    const y = train.classes ? decode(train.target, train.classes) : train.target;
    const data = { train, y, test, warnings: absentClassWarnings(train) };
    if (isCached) this.#cached.set(task.fold, data);
    return data;
  }
}
