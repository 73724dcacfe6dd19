// Measures one of our grid searches, the refit included.
import { readFileSync } from "node:fs";
import { type Classifier, setThreads } from "@ml/core";
import { readCsv } from "@ml/data";
import { gradientBoostingClassifier } from "@ml/ensemble";
import * as svm from "@ml/svm";
import { decisionTreeClassifier } from "@ml/tree";
import { gridSearch } from "@ml/validation";
import { loadDataset } from "../datasets.js";
import type { Job } from "../measurement.js";
import type { SearchCase } from "../suites/search.js";
import { contain, settle, watchMemory } from "../timing.js";

const LEARNERS = { ...svm, decisionTreeClassifier, gradientBoostingClassifier } as unknown as Record<
  string,
  (options?: object) => Classifier
>;

function readWhole(csv: string) {
  const table = readCsv(readFileSync(csv));
  const target = table.columnNames[table.columnNames.length - 1];
  return { X: table.drop(target), y: table.column(target) };
}

const { data, threads, repeats, options }: Job & { options: SearchCase } = JSON.parse(process.argv[2]);
setThreads(threads);
const { X: table, y } = options.csv ? readWhole(options.csv) : loadDataset(data).training;
const X = contain(table, "arrays");
// Both libraries deal the rows round the folds, so that their scores compare.
const cv = Array.from({ length: options.folds }, (_, fold) => ({
  testRows: [...y.keys()].filter((row) => row % options.folds === fold),
}));
await settle(repeats);

async function timeSearch() {
  const start = performance.now();
  const search = await gridSearch(LEARNERS[options.learner](options.fixed), options.grid, X, y, { cv });
  return { search, milliseconds: performance.now() - start };
}

const memoryGrowth = watchMemory();
const runs = [];
while (runs.length <= repeats) runs.push(await timeSearch());
const [{ search }] = runs;
console.log(
  JSON.stringify({
    fit: runs.map(({ milliseconds }) => milliseconds),
    loss: 1 - search.bestScore,
    peakBytes: memoryGrowth(),
    scores: search.candidates.map(({ scores }) => scores),
  }),
);
