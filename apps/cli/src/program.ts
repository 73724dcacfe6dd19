// The commands and their help. The library is imported only once a command runs, so that help is instant.
import { readFileSync } from "node:fs";
import { Command } from "commander";
import { addBandit } from "./commands/bandit.js";
import { addCluster } from "./commands/cluster.js";
import { addExport } from "./commands/export.js";
import { addLm } from "./commands/lm.js";
import { addPca } from "./commands/pca.js";
import { addPredict } from "./commands/predict.js";
import { addTrain } from "./commands/train.js";
import { addWorker } from "./commands/worker.js";
import { notify } from "./terminal.js";

const EXAMPLES = `
Examples:
  ml train customers.csv --target churned --out model.json
  ml predict model.json new-customers.csv > predictions.csv`;

export function createProgram(): Command {
  const manifest = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  const program = new Command("ml")
    .description("Train a model on a CSV file, and predict with it.")
    .version(manifest.version)
    .addHelpText("afterAll", EXAMPLES)
    .configureOutput({ outputError: (message) => notify(message.trim().replaceAll("\n", " ")) });
  addTrain(program);
  addPredict(program);
  addExport(program);
  addLm(program);
  addCluster(program);
  addPca(program);
  addBandit(program);
  addWorker(program);
  return program;
}
