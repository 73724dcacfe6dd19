import {
  type DatasetSpec,
  describeDataset,
  hasRealData,
  isRegression,
  REAL_FILES,
  type SyntheticSpec,
} from "../datasets.js";
import type { Ours } from "../measurement.js";
import { printHeader, printRow, SPEED_COLUMNS, significant, speedCells } from "../report.js";
import { measureOurs, measurePeers } from "../run.js";
import { BOOSTING_OPTIONS, BOOSTING_PEERS } from "../workloads.js";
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
        ...speedCells(
          measureOurs(job, boostingFor(data, BOOSTING_OPTIONS)),
          measurePeers(job, BOOSTING_PEERS),
        ),
      ]);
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
    const peers = BOOSTING_PEERS.map(({ library }) => ({ library, options: {} }));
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
