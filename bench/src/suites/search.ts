import { existsSync } from "node:fs";
import { join } from "node:path";
import { realFolder, type SyntheticSpec } from "../datasets.js";
import { later, type Measurement } from "../measurement.js";
import { duration, printHeader, printRow, significant } from "../report.js";
import { measureOurs, measurePeers } from "../run.js";
import type { Suite } from "./suite.js";

/** A grid search in both libraries. The names of scikit-learn's options are ours in snake case. */
export interface SearchCase {
  readonly learner: string;
  /** Ours alone, to make the model the same as scikit-learn's. */
  readonly fixed?: object;
  readonly estimator?: string;
  readonly grid: Readonly<Record<string, readonly number[]>>;
  readonly folds: number;
  /** A file with the classes in its last column, which both sides read whole, in place of the job's data. */
  readonly csv?: string;
}

const powersOfTen = (from: number, to: number, count: number) =>
  Array.from({ length: count }, (_, step) => 10 ** (from + ((to - from) * step) / (count - 1)));

const LINEAR_SVC = {
  learner: "linearSvc",
  // LinearSVC does not standardise the columns.
  fixed: { scale: false },
  estimator: "svm.LinearSVC",
  grid: { C: powersOfTen(-3, 2, 100) },
  folds: 10,
  csv: join(realFolder, "..", "tutorial", "iris.csv"),
};
const TREE = {
  learner: "decisionTreeClassifier",
  estimator: "tree.DecisionTreeClassifier",
  grid: { maxDepth: [4, 6, 8, 10, 14], minSamplesLeaf: [1, 3, 10, 30] },
  folds: 10,
};

const CASES: readonly (readonly [name: string, data: SyntheticSpec, search: SearchCase])[] = [
  ["linearSvc, iris, 100 × 10 fits", { rows: 150, columns: 4, classes: 3 }, LINEAR_SVC],
  ["decisionTree, 300 × 8, 20 × 10 fits", { rows: 300, columns: 8, classes: 3 }, TREE],
  ["decisionTree, 2k × 20, 20 × 10 fits", { rows: 2000, columns: 20, classes: 2 }, TREE],
];

const ratio = (ours: number, other: number) =>
  `${duration(ours)} / ${duration(other)} = **${significant(other / ours)}×**`;

function timeCells(ours: Measurement, others: readonly Measurement[]): string[] {
  const picks = [({ fit }: Measurement) => later(fit), ({ fit }: Measurement) => fit[0]];
  return picks.map((pick) => ratio(pick(ours), Math.min(...others.map(pick))));
}

const ourSide = (search: SearchCase) => ({
  learner: search.learner,
  options: search,
  script: "scripts/search",
});

export const searchSpeed: Suite = {
  name: "search",
  packages: ["validation"],
  run({ threads, repeats, seed, wants }) {
    printHeader("Grid search: ours / scikit-learn, at the faster of one process and one for each thread", [
      "Search",
      "Later",
      "First",
      "Best error rate",
    ]);
    for (const [name, data, search] of CASES) {
      if (!wants(name) || (search.csv && !existsSync(search.csv))) continue;
      const job = { data: { ...data, seed }, threads, repeats };
      const peers = [...new Set([1, threads])].map((jobs) => ({
        library: "scikit-learn",
        script: "search",
        options: { ...search, jobs },
      }));
      const [ours, theirs] = [
        measureOurs(job, ourSide(search)),
        measurePeers({ ...job, repeats: Math.min(1, repeats) }, peers),
      ];
      printRow([
        name,
        ...timeCells(ours, theirs),
        [ours, theirs[0]].map(({ loss }) => significant(loss)).join(" / "),
      ]);
    }
  },
};

const LARGE_CASES: typeof CASES = [
  ["decisionTree, 20k × 20, 20 × 10 fits", { rows: 20_000, columns: 20, classes: 2 }, TREE],
  [
    "gradientBoosting, 2k × 20, 20 × 5 fits",
    { rows: 2000, columns: 20, classes: 2 },
    {
      learner: "gradientBoostingClassifier",
      grid: { learningRate: powersOfTen(-2, -0.5, 5), maxDepth: [3, 4, 5, 6] },
      folds: 5,
    },
  ],
];

export const searchScaling: Suite = {
  name: "cores",
  packages: ["validation"],
  run({ threads, repeats, seed, wants }) {
    printHeader(`Grid search: ${threads} threads / one thread`, ["Search", "Later", "First", "Same scores"]);
    for (const [name, data, search] of LARGE_CASES.filter(([name]) => wants(name))) {
      const [many, one] = [threads, 1].map(
        (count) =>
          measureOurs(
            { data: { ...data, seed }, threads: count, repeats },
            ourSide(search),
          ) as Measurement & { scores: unknown },
      );
      printRow([
        name,
        ...timeCells(many, [one]),
        JSON.stringify(many.scores) === JSON.stringify(one.scores) ? "yes" : "NO",
      ]);
    }
  },
};
