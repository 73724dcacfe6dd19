import { type DatasetSpec, describeDataset, hasRealData, isRegression } from "../datasets.js";
import type { Measurement } from "../measurement.js";
import { duration, printHeader, printRow, SPEED_COLUMNS, significant, speedCells } from "../report.js";
import { measureOurs, measurePeers } from "../run.js";
import { estimator } from "../workloads.js";
import type { Suite } from "./suite.js";

type Data = { rows: number; columns: number; classes: number; testRows?: number } | { file: string };

const USUAL = { rows: 100_000, columns: 16, classes: 2, testRows: 2000 };

const KNN_CASES: readonly { data: Data; nNeighbors?: number; metric?: string }[] = [
  { data: USUAL },
  { data: { ...USUAL, classes: 0 } },
  { data: { ...USUAL, columns: 2 } },
  { data: { ...USUAL, columns: 2, classes: 0 } },
  { data: { ...USUAL, columns: 8 } },
  { data: { ...USUAL, columns: 200 } },
  { data: { ...USUAL, rows: 1_000_000, columns: 3, testRows: 100_000 } },
  { data: { rows: 150, columns: 4, classes: 3 } },
  { data: USUAL, nNeighbors: 100 },
  { data: USUAL, metric: "manhattan" },
  { data: { ...USUAL, rows: 20_000 }, metric: "cosine" },
  ...["digits", "letter_recognition", "magic_gamma", "spambase"].map((name) => ({
    data: { file: `${name}.csv` },
  })),
];

/** scikit-learn's own choice is a tree up to 15 columns. From 6, its brute force may be faster, so both run. */
function peerAlgorithms(data: DatasetSpec): string[] {
  return "file" in data || (data.columns >= 6 && data.columns <= 15) ? ["kd_tree", "brute"] : ["auto"];
}

/** A lazy learner's work may fall in either call, so the two are also timed as one. */
function fitAndFirstBatch(ours: Measurement, peers: readonly Measurement[]): string {
  const total = ({ fit, predict }: Measurement) => fit[0] + predict[0];
  const fastest = Math.min(...peers.map(total));
  return `${duration(total(ours))} / ${duration(fastest)} = **${significant(fastest / total(ours), 2)}×**`;
}

export const neighborSpeed: Suite = {
  name: "neighbors",
  packages: ["neighbors"],
  run({ threads, repeats, seed, wants }) {
    printHeader("Nearest neighbours: ours / scikit-learn. Loss is the error rate, or RMSE", [
      ...SPEED_COLUMNS,
      "First fit and batch",
    ]);
    for (const { data: shape, nNeighbors = 5, metric = "euclidean" } of KNN_CASES) {
      const data = { ...shape, seed };
      const name = `${describeDataset(data)}, k = ${nNeighbors}, ${metric}`;
      if (!wants(name) || ("file" in data && !hasRealData)) continue;
      const kind = isRegression(data) ? "Regressor" : "Classifier";
      const job = { data, threads, repeats, predictsLabels: kind === "Classifier" };
      const ours = measureOurs(job, { learner: `knn${kind}`, options: { nNeighbors, metric } });
      const peers = measurePeers(
        job,
        peerAlgorithms(data).map((algorithm) =>
          estimator(`neighbors.KNeighbors${kind}`, { n_neighbors: nNeighbors, metric, algorithm }),
        ),
      );
      printRow([name, ...speedCells(ours, peers), fitAndFirstBatch(ours, peers)]);
    }
  },
};

const DENSITY_CASES = [
  { work: "dbscan", rows: 100_000, columns: 2, eps: 0.03 },
  { work: "dbscan", rows: 50_000, columns: 2, eps: 0.3 },
  { work: "dbscan", rows: 20_000, columns: 8, eps: 1.5 },
  { work: "dbscan", rows: 20_000, columns: 16, eps: 3 },
  { work: "dbscan", rows: 10_000, columns: 200, eps: 17.3 },
  { work: "dbscan", rows: 200, columns: 2, eps: 0.3 },
  { work: "silhouette", rows: 10_000, columns: 2 },
  { work: "silhouette", rows: 10_000, columns: 16 },
  { work: "silhouette", rows: 5000, columns: 200 },
  { work: "silhouette", rows: 200, columns: 2 },
] as const;

export const densitySpeed: Suite = {
  name: "density",
  packages: ["cluster"],
  run({ threads, repeats, seed, wants }) {
    printHeader(
      "DBSCAN and silhouettes: ours / scikit-learn. The result is the share of noise, or the mean",
      ["Work", "Time", "First call", "Result", "Peak MB"],
    );
    for (const { work, rows, columns, ...options } of DENSITY_CASES) {
      const name = `${work}, ${rows} × ${columns}${"eps" in options ? `, eps ${options.eps}` : ""}`;
      if (!wants(name)) continue;
      const job = { data: { rows, columns, classes: 5, testRows: 1, seed }, threads, repeats };
      const [time, first, , , , result, memory] = speedCells(
        measureOurs(job, { script: "scripts/density", learner: work, options }),
        measurePeers(job, [{ script: "density", library: work, options }]),
      );
      printRow([name, time, first, result, memory]);
    }
  },
};
