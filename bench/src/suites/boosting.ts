import {
  type DatasetSpec,
  describeDataset,
  hasRealData,
  isRegression,
  REAL_FILES,
  type SyntheticSpec,
} from "../datasets.js";
import { later, type Ours, type Peer } from "../measurement.js";
import { duration, printHeader, printRow, SPEED_COLUMNS, significant, speedCells } from "../report.js";
import { measureOurs, measurePeers } from "../run.js";
import type { Suite } from "./suite.js";

const USUAL: SyntheticSpec = { rows: 200_000, columns: 28, classes: 2 };

const SHAPES: readonly SyntheticSpec[] = [
  USUAL,
  { ...USUAL, classes: 0 },
  { ...USUAL, levels: 40, missingShare: 0.05 },
  { ...USUAL, rows: 150, columns: 4 },
  { ...USUAL, rows: 10_000 },
  { ...USUAL, rows: 2_000_000 },
  { ...USUAL, columns: 4 },
  { ...USUAL, rows: 10_000, columns: 500 },
  { ...USUAL, rows: 50_000, classes: 10 },
];

const FILES = [
  "adult.csv",
  "california_housing.csv",
  "diamonds.csv",
  "letter_recognition.csv",
  "spambase.csv",
];

/** The same job for all: 100 rounds of depth 6 on every row and column, at rate 0.1, with 255 bins and an L2 penalty of 1. */
const SAME_JOB = {
  nEstimators: 100,
  maxDepth: 6,
  learningRate: 0.1,
  maxFeatures: 1,
  l2Regularization: 1,
  minSamplesLeaf: 20,
};
const PEERS: readonly Peer[] = [
  { library: "XGBoost", options: { max_depth: 6, eta: 0.1, lambda: 1 } },
  {
    library: "LightGBM",
    options: { max_depth: 6, num_leaves: 64, learning_rate: 0.1, lambda_l2: 1, min_data_in_leaf: 20 },
  },
];

function boostingFor(data: DatasetSpec, options: object): Ours {
  const learner = isRegression(data) ? "gradientBoostingRegressor" : "gradientBoostingClassifier";
  const hasNames = "file" in data || data.levels;
  return hasNames ? { learner, options, container: "table", rowContainer: "records" } : { learner, options };
}

export const boostingSpeed: Suite = {
  name: "boosting",
  packages: ["ensemble", "tree"],
  run({ threads, repeats, seed, wants }) {
    printHeader(
      "Boosting: ours / the faster peer. Loss and memory: ours / XGBoost / LightGBM",
      SPEED_COLUMNS,
    );
    for (const spec of [...SHAPES, ...(hasRealData ? FILES.map((file) => ({ file })) : [])]) {
      const data = { ...spec, seed };
      if (!wants(describeDataset(data))) continue;
      const job = { data, threads, repeats: "rows" in data && data.rows > 1e6 ? 1 : repeats };
      printRow([
        describeDataset(data),
        ...speedCells(measureOurs(job, boostingFor(data, SAME_JOB)), measurePeers(job, PEERS)),
      ]);
    }
  },
};

export const containers: Suite = {
  name: "containers",
  packages: ["core"],
  run({ threads, repeats, seed, wants }) {
    const job = { data: { ...USUAL, seed }, threads, repeats, saves: true };
    printHeader(`Boosting on ${describeDataset(job.data)}, through each container`, [
      "X",
      "Fit",
      "Batch",
      "One row",
      "Save",
      "Load",
    ]);
    for (const container of (["arrays", "ndarray", "records", "table"] as const).filter(wants)) {
      const {
        fit,
        predict,
        oneRow,
        save = [],
        load = [],
      } = measureOurs(job, { ...boostingFor(job.data, SAME_JOB), container });
      printRow([container, ...[fit, predict, oneRow, save, load].map((times) => duration(later(times)))]);
    }
  },
};

const SPLITS = 5;

export const boostingDefaults: Suite = {
  name: "defaults",
  packages: ["ensemble"],
  run({ threads, seed, wants }) {
    if (!hasRealData)
      return console.log("\nThe comparison of defaults was skipped: it needs the real data (set ML_SHARED).");
    const peers = PEERS.map(({ library }) => ({ library, options: {} }));
    printHeader(`Held-out loss with no options, mean of ${SPLITS} splits`, [
      "Data",
      "Ours",
      "XGBoost",
      "LightGBM",
      "Ours ÷ the better",
    ]);
    const ratios = Object.keys(REAL_FILES)
      .filter(wants)
      .map((file) => {
        const means = [0, 0, 0];
        for (let split = 0; split < SPLITS; split++) {
          const job = { data: { file, seed: seed + split }, threads, repeats: 0 };
          const results = [measureOurs(job, boostingFor(job.data, {})), ...measurePeers(job, peers)];
          for (const [library, { loss }] of results.entries()) means[library] += loss / SPLITS;
        }
        const ratio = means[0] / Math.min(means[1], means[2]);
        printRow([file, ...means.map((mean) => significant(mean, 4)), ratio.toFixed(3)]);
        return ratio;
      });
    const geometricMean = Math.exp(
      ratios.reduce((total, ratio) => total + Math.log(ratio), 0) / ratios.length,
    );
    printRow(["Geometric mean", "", "", "", `**${geometricMean.toFixed(3)}**`]);
  },
};
