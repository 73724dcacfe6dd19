import { describeDataset } from "../datasets.js";
import { printHeader, printRow, SPEED_COLUMNS, speedCells } from "../report.js";
import { measureOurs, measurePeers } from "../run.js";
import type { Suite } from "./suite.js";

const SHAPES = [
  { rows: 100_000, columns: 50 },
  { rows: 150, columns: 4 },
  { rows: 5000, columns: 500 },
  { rows: 100_000, columns: 12, levels: 20 },
];

export const regressionSpeed: Suite = {
  name: "regression",
  packages: ["linear"],
  run({ threads, repeats, seed, wants }) {
    printHeader(
      "lm and binomial glm, with their summaries: ours / statsmodels. Loss is RMSE, or log loss",
      SPEED_COLUMNS,
    );
    for (const shape of SHAPES) {
      for (const [learner, classes] of [
        ["lm", 0],
        ["glm", 2],
      ] as const) {
        const job = { data: { ...shape, classes, seed }, threads, repeats };
        const name = `${learner}, ${describeDataset(job.data)}`;
        if (!wants(name)) continue;
        const ours = measureOurs(job, {
          learner,
          options: { family: "binomial" },
          script: "scripts/regression",
        });
        const peers = measurePeers(job, [{ library: "statsmodels", script: "regression", options: {} }]);
        printRow([name, ...speedCells(ours, peers)]);
      }
    }
  },
};
