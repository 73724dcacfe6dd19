import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasRealData, type SyntheticSpec } from "../datasets.js";
import type { Job } from "../measurement.js";
import { printHeader, printRow, speedCells } from "../report.js";
import { measureOurs, measurePeers } from "../run.js";
import type { Suite } from "./suite.js";

const DATA: SyntheticSpec = { rows: 20_000, columns: 28, classes: 2, testRows: 100_000 };
/** LightGBM, which limits leaves, gets half as many as a full tree of this depth has. */
const TREES = { rounds: 100, depth: 6 };

/** Ours changes to a faster way after some thousands of rows, so small batches are repeated until well past that. */
const SMALL_BATCH_REPEATS = 30;

const CASES: readonly (readonly [
  name: string,
  data: SyntheticSpec | { file: string },
  trees?: typeof TREES,
])[] = [
  ["100k × 28, two classes", DATA],
  ["100k × 28, regression", { ...DATA, classes: 0 }],
  ["100k × 28, categories and missing values", { ...DATA, levels: 40, missingShare: 0.05 }],
  ["100k × 28, depth 10", DATA, { ...TREES, depth: 10 }],
  ["20k × 28, five classes", { ...DATA, classes: 5, testRows: 20_000 }],
  ["20k × 300", { ...DATA, rows: 3000, columns: 300, testRows: 20_000 }],
  ["1,000 × 28", { ...DATA, testRows: 1000 }],
  ["adult.csv", { file: "adult.csv" }],
  ["california_housing.csv", { file: "california_housing.csv" }],
];

function compare(job: Job, library: string, trees: typeof TREES): string[] {
  const exchange = mkdtempSync(join(tmpdir(), "ml-bench-"));
  try {
    const options = { ...trees, exchange };
    const peers = measurePeers(job, [{ library, script: "interop", options }]);
    const ours = measureOurs(job, { learner: library, script: "scripts/interop", options });
    const [load, , batch, firstBatch, oneRow] = speedCells(ours, peers);
    return [batch, firstBatch, oneRow, load, ours.loss.toExponential(1)];
  } finally {
    rmSync(exchange, { recursive: true });
  }
}

export const interopSpeed: Suite = {
  name: "interop",
  packages: ["interop"],
  run({ threads, repeats, seed, wants }) {
    const columns = ["Rows to predict", "Batch", "First batch", "One row", "Load", "Greatest difference"];
    printHeader("Imported models: ours / the library that trained the model", columns);
    for (const [shape, data, trees = TREES] of CASES) {
      for (const library of ["XGBoost", "LightGBM"]) {
        const name = `${library}, ${shape}`;
        if (!wants(name) || ("file" in data && !hasRealData)) continue;
        const isSmall = "file" in data || (data.testRows ?? data.rows) < 10_000;
        printRow([
          name,
          ...compare(
            { data: { ...data, seed }, threads, repeats: isSmall ? SMALL_BATCH_REPEATS : repeats },
            library,
            trees,
          ),
        ]);
      }
    }
  },
};
