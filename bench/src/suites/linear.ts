import { type DatasetSpec, describeDataset, hasRealData } from "../datasets.js";
import { later, type Measurement, type Peer } from "../measurement.js";
import { printHeader, printRow, SPEED_COLUMNS, speedCells } from "../report.js";
import { measureOurs, measurePeers } from "../run.js";
import { estimator } from "../workloads.js";
import type { Suite } from "./suite.js";

interface Case {
  readonly learner: string;
  readonly options?: object;
  readonly data: Omit<DatasetSpec, "seed">;
  /** The configurations of scikit-learn that solve the same problem. The fastest counts. */
  readonly peers: readonly Peer[];
}

const peer = (name: string, parameters: object = {}) => estimator(`linear_model.${name}`, parameters);

const USUAL = { rows: 100_000, columns: 50, classes: 0 };
const WIDE = { rows: 500, columns: 5000, classes: 0 };
const SMALL = { rows: 150, columns: 4, classes: 0 };

const leastSquares = (data: Case["data"]): Case => ({
  learner: "linearRegression",
  data,
  peers: [peer("LinearRegression")],
});
const ridge = (data: Case["data"]): Case => ({ learner: "ridge", data, peers: [peer("Ridge")] });
const lasso = (data: Case["data"], alpha: number, precomputes: boolean[]): Case => ({
  learner: "lasso",
  options: { alpha },
  data,
  peers: precomputes.map((precompute) => peer("Lasso", { alpha, precompute })),
});
const logistic = (data: Case["data"], solvers: string[], tol = 1e-4): Case => ({
  learner: "logisticRegression",
  data,
  peers: solvers.map((solver) => peer("LogisticRegression", { solver, tol, max_iter: 10_000 })),
});

const CASES: readonly Case[] = [
  leastSquares(USUAL),
  leastSquares({ ...USUAL, rows: 10_000, columns: 500 }),
  leastSquares(SMALL),
  ridge(USUAL),
  ridge(WIDE),
  lasso(USUAL, 0.01, [true, false]),
  lasso(WIDE, 0.1, [false]),
  lasso(SMALL, 0.01, [false]),
  { learner: "lasso", options: { alpha: "cv", shuffle: false }, data: USUAL, peers: [peer("LassoCV")] },
  logistic({ ...USUAL, classes: 2 }, ["lbfgs", "newton-cholesky"]),
  logistic({ ...USUAL, rows: 20_000, classes: 10 }, ["lbfgs", "newton-cg"]),
  // At its default tolerance scikit-learn stops short here, and its held-out loss is 2% from the optimum's.
  logistic({ ...WIDE, classes: 2 }, ["lbfgs", "newton-cg"], 1e-6),
  logistic({ ...SMALL, classes: 3 }, ["lbfgs", "newton-cholesky"]),
  {
    learner: "logisticRegression",
    options: { penalty: "l1", C: 0.01 },
    data: { ...USUAL, classes: 2 },
    peers: [
      peer("LogisticRegression", { solver: "liblinear", l1_ratio: 1, C: 0.01, intercept_scaling: 100 }),
    ],
  },
];

/** On unscaled columns only Newton's method reaches the optimum in reasonable time. */
const REAL_CASES: readonly Case[] = [
  leastSquares({ file: "concrete.csv" }),
  ...["breast_cancer.csv", "spambase.csv", "digits.csv", "letter_recognition.csv"].map((file) =>
    logistic({ file }, ["newton-cholesky"]),
  ),
];

const fastest = (measurements: Measurement[]) =>
  measurements.toSorted((a, b) => later(a.fit) - later(b.fit)).slice(0, 1);

export const linearSpeed: Suite = {
  name: "linear",
  packages: ["linear"],
  run({ threads, repeats, seed, wants }) {
    printHeader(
      "Linear models: ours / scikit-learn's fastest solver. Loss is the log loss, or RMSE",
      SPEED_COLUMNS,
    );
    for (const { learner, options = {}, data, peers } of hasRealData ? [...CASES, ...REAL_CASES] : CASES) {
      const job = { data: { ...data, seed } as DatasetSpec, threads, repeats };
      const settings = Object.entries(options).map(([name, value]) => `${name} ${value}`);
      const name = [learner, ...settings, describeDataset(job.data)].join(", ");
      if (!wants(name)) continue;
      const ours = measureOurs(job, { learner, options, container: "ndarray", rowContainer: "arrays" });
      printRow([name, ...speedCells(ours, fastest(measurePeers(job, peers)))]);
    }
  },
};
