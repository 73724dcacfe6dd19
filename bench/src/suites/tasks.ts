import { later } from "../measurement.js";
import { printHeader, printRow, ratioCell, significant } from "../report.js";
import { measureOurs, measurePeers } from "../run.js";
import type { Suite } from "./suite.js";

interface Task {
  /** In scripts/tasks.ts and peers/tasks.py. */
  readonly name: string;
  readonly rows: number;
  /** 0 for regression. */
  readonly classes?: number;
  /** Whether the peer has `n_jobs` for it. */
  readonly hasJobs?: boolean;
}

const TASKS: readonly Task[] = [
  { name: "baggingClassifier", rows: 3000, classes: 2, hasJobs: true },
  { name: "baggingRegressor", rows: 3000, hasJobs: true },
  { name: "adaBoostClassifier", rows: 3000, classes: 2 },
  { name: "adaBoostRegressor", rows: 3000 },
  { name: "extraTreesRegressor", rows: 3000, hasJobs: true },
  { name: "votingClassifier", rows: 10_000, classes: 2 },
  { name: "stackingRegressor", rows: 3000, hasJobs: true },
  { name: "elasticNet", rows: 50_000 },
  { name: "pipeline", rows: 50_000, classes: 2 },
  { name: "oneClassSvm", rows: 3000 },
  { name: "nearestNeighbors", rows: 30_000 },
  { name: "shap", rows: 3000 },
  { name: "permutationImportance", rows: 10_000, hasJobs: true },
  { name: "partialDependence", rows: 10_000 },
  { name: "crossValidate", rows: 50_000, hasJobs: true },
  { name: "trainTestSplit", rows: 50_000 },
  { name: "adjustedRandIndex", rows: 50_000, classes: 5 },
];

const COLUMNS = 23;
const TEST_ROWS = 2000;

export const taskSpeed: Suite = {
  name: "tasks",
  packages: ["ensemble", "validation"],
  run({ threads, repeats, seed, wants }) {
    printHeader("Other learners and tools: ours / scikit-learn, or XGBoost for SHAP", [
      "Task",
      "150 rows",
      "Usual rows",
      "Ten times those",
      "Result on the usual rows",
    ]);
    for (const { name, rows, classes = 0, hasJobs } of TASKS.filter((task) => wants(task.name))) {
      const results = [150, rows, 10 * rows].map((count) => {
        const data = { rows: count, columns: COLUMNS, classes, testRows: Math.min(count, TEST_ROWS), seed };
        const job = { data, threads, repeats: count > rows ? 1 : repeats };
        // Several jobs do not pay on 150 rows.
        const jobCounts = !hasJobs || count < rows ? [1] : [...new Set([1, threads])];
        const peers = jobCounts.map((jobs) => ({ library: name, script: "tasks", options: { jobs } }));
        const ours = measureOurs(job, { learner: name, script: "scripts/tasks", options: {} });
        const [peer] = measurePeers(job, peers).toSorted((a, b) => later(a.fit) - later(b.fit));
        return [ours, peer];
      });
      printRow([
        `${name}, ${rows / 1000}k`,
        ...results.map(([ours, peer]) => ratioCell(later(ours.fit), later(peer.fit))),
        results[1].map(({ loss }) => significant(loss, 4)).join(" / "),
      ]);
    }
  },
};
