// Measures one of our learners. It is a process of its own, so that first calls are really first.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import {
  type ClassifierModel,
  type Features,
  loadModel,
  type ModelType,
  type Regressor,
  type RegressorModel,
  setThreads,
  type Table,
  toMatrix,
} from "@ml/core";
import * as ensemble from "@ml/ensemble";
import * as tree from "@ml/tree";
import { accuracy, logLoss, rmse } from "@ml/validation";
import { loadDataset } from "./datasets.js";
import type { Container, Job, Measurement, Ours } from "./measurement.js";

const LEARNERS = { ...tree, ...ensemble } as unknown as Record<
  string,
  ModelType & ((options: object) => Regressor)
>;

function contain(table: Table, container: Container): Features {
  if (container === "table") return table;
  if (container === "records") return table.toRecords();
  if (container === "ndarray") return toMatrix(table);
  const hasCategories = table.columns.some(({ type }) => type === "category");
  return hasCategories ? table.toRecords().map(Object.values) : toMatrix(table).toArray();
}

function time<Result>(repeats: number, call: () => Result): [Result, number[]] {
  let result: Result | undefined;
  const times = Array.from({ length: repeats + 1 }, () => {
    const start = performance.now();
    result = call();
    return performance.now() - start;
  });
  return [result as Result, times];
}

/** Resets Linux's record of the peak, and gives a function for the growth since. */
function watchMemory(): () => number {
  if (!existsSync("/proc/self/clear_refs")) return () => Number.NaN;
  const peak = () => 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1]);
  writeFileSync("/proc/self/clear_refs", "5");
  const before = peak();
  return () => peak() - before;
}

const {
  data,
  threads,
  repeats,
  countsErrors,
  saves,
  learner,
  options,
  container = "arrays",
  rowContainer = container,
}: Job & Ours = JSON.parse(process.argv[2]);
setThreads(threads);
const { training, test } = loadDataset(data);
const [X, testX] = [contain(training.X, container), contain(test.X, container)];
// Levels that only the test rows have are no news here.
console.warn = () => {};
const singleRows = Array.from({ length: Math.min(test.y.length, 100) }, (_, row) =>
  contain(test.X.take([row]), rowContainer),
);
// What making the data left behind is not the learner's to collect.
globalThis.gc?.();
await setTimeout(repeats > 0 ? 1000 : 0);
globalThis.gc?.();

const oneRowCalls = repeats > 0 ? 5000 : 1;
const memoryGrowth = watchMemory();
const [model, fit] = time(
  repeats,
  () => LEARNERS[learner](options).fit(X, training.y) as RegressorModel | ClassifierModel,
);
const peakBytes = memoryGrowth();
const predictAll = (rows: Features) =>
  model.task === "regression" ? model.predict(rows) : model.predictProba(rows);
const [predicted, predict] = time(3 * repeats, () => predictAll(testX));
const [, manyRows] = time(2 * repeats, () => {
  for (let call = 0; call < oneRowCalls; call++) model.predict(singleRows[call % singleRows.length]);
});
const oneRow = manyRows.map((total) => total / oneRowCalls);

function heldOutLoss(): number {
  if (predicted instanceof Float64Array) return rmse(test.y, predicted);
  if (countsErrors) return 1 - accuracy(test.y, model.predict(testX));
  return logLoss(test.y, predicted, { classes: (model as ClassifierModel).classes });
}

function measureSaving(): Partial<Measurement> {
  const [text, save] = time(repeats, () => JSON.stringify(model));
  const [, load] = time(repeats, () => loadModel(text, [LEARNERS[learner]]));
  return { save, load, savedBytes: text.length };
}

const measurement: Measurement = {
  fit,
  predict,
  oneRow,
  loss: heldOutLoss(),
  peakBytes,
  ...(saves && measureSaving()),
};
console.log(JSON.stringify(measurement));
