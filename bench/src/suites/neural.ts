import {
  type DatasetSpec,
  describeDataset,
  hasRealData,
  isRegression,
  type SyntheticSpec,
} from "../datasets.js";
import { printHeader, printRow, SPEED_COLUMNS, speedCells } from "../report.js";
import { measureOurs, measurePeers } from "../run.js";
import { estimator } from "../workloads.js";
import type { Suite, SuiteOptions } from "./suite.js";

interface Case {
  readonly shape: SyntheticSpec | { readonly file: string };
  readonly layers: readonly number[];
  /** Both sides run exactly so many, in batches of 200. Without it, each has its own defaults and stops by itself. */
  readonly epochs?: number;
  readonly activation?: "tanh";
}

const USUAL = { rows: 20_000, columns: 64, classes: 2 };

const CASES: readonly Case[] = [
  { shape: USUAL, layers: [128], epochs: 10 },
  { shape: { ...USUAL, classes: 0 }, layers: [128], epochs: 5, activation: "tanh" },
  { shape: { rows: 150, columns: 4, classes: 3, testRows: 2000 }, layers: [100], epochs: 200 },
  { shape: { ...USUAL, rows: 10_000, columns: 32 }, layers: [64, 64, 64, 64], epochs: 5 },
  { shape: { ...USUAL, rows: 4000 }, layers: [512, 512], epochs: 2 },
  { shape: { ...USUAL, rows: 4000, columns: 1000, testRows: 2000 }, layers: [100], epochs: 5 },
  { shape: { file: "letter_recognition.csv" }, layers: [100], epochs: 10 },
  { shape: { file: "digits.csv" }, layers: [100] },
];

function compare(
  { shape, layers, epochs, activation }: Case,
  { threads, repeats, seed, wants }: SuiteOptions,
): void {
  const data: DatasetSpec = { ...shape, seed };
  const settings = [layers.join("-"), activation, epochs ? `${epochs} epochs` : "defaults"];
  const name = [describeDataset(data), ...settings].filter(Boolean).join(", ");
  if (!wants(name) || ("file" in shape && !hasRealData)) return;

  const job = { data, threads, repeats };
  const kind = isRegression(data) ? "Regressor" : "Classifier";
  const ourEpochs = epochs && { maxIter: epochs, nIterNoChange: epochs, batchSize: 200 };
  const options = { hiddenLayerSizes: layers, activation, seed, ...ourEpochs };
  const ours = measureOurs(job, { learner: `mlp${kind}`, options });

  const theirEpochs = epochs && { max_iter: epochs, n_iter_no_change: epochs };
  const parameters = { hidden_layer_sizes: layers, activation, random_state: seed, ...theirEpochs };
  // Synthetic columns are standard already, so the peer is spared its scaler. Ours always scales.
  const scale = "file" in shape;
  for (const dtype of ["float32", "float64"]) {
    const peers = [...new Set([1, threads])].map((blasThreads) =>
      estimator(`neural_network.MLP${kind}`, parameters, { scale, dtype, blasThreads }),
    );
    printRow([`${name}, peer in ${dtype}`, ...speedCells(ours, measurePeers(job, peers))]);
  }
}

export const neuralSpeed: Suite = {
  name: "neural",
  packages: ["neural"],
  run(options) {
    printHeader(
      "Perceptrons: ours / scikit-learn on one thread or all, whichever is faster. Loss is log loss, or RMSE",
      SPEED_COLUMNS,
    );
    for (const item of CASES) compare(item, options);
  },
};
