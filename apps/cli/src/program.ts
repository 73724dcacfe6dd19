// The commands and their help. The library is imported only once a command runs, so that help is instant.
import { readFileSync } from "node:fs";
import { Command, Option } from "commander";
import { addBandit } from "./commands/bandit.js";
import { addCluster } from "./commands/cluster.js";
import { addLm } from "./commands/lm.js";
import { addPca } from "./commands/pca.js";
import { DATA, withSharedFlags } from "./commands/sharedFlags.js";
import { addWorker } from "./commands/worker.js";
import {
  type PredictFlags,
  parseLearnerOption,
  parseTestSize,
  repeatable,
  type TrainFlags,
  wholeNumber,
} from "./flags.js";
import { notify } from "./terminal.js";

const FAMILY_NAMES =
  "gradient-boosting (the default), decision-tree, random-forest, extra-trees, bagging, ada-boost, voting or stacking";

const EXAMPLES = `
Examples:
  ml train customers.csv --target churned --out model.json
  ml predict model.json new-customers.csv > predictions.csv`;

function addTrain(program: Command): void {
  const command = program
    .command("train")
    .summary("fit a model to a CSV file, and score it")
    .description("Score a model on held-out rows of a CSV file, then fit it on all the rows.")
    .argument("<data>", DATA)
    .requiredOption("-t, --target <column>", "the column to predict")
    .option("-m, --model <name>", `the model family: ${FAMILY_NAMES}`)
    .option("-o, --out <file>", "save the model as JSON")
    .option("--json", "print the report as JSON")
    .addOption(
      new Option(
        "--task <task>",
        "predict classes or numbers; by default, what the target looks like",
      ).choices(["classification", "regression"]),
    )
    .option("--drop <columns>", "leave out these columns; repeatable", repeatable(String))
    .option("--keep <columns>", "use these although they look like identifiers", repeatable(String))
    .option(
      "--set <option=value>",
      "a learner option, such as maxDepth=4; repeatable",
      repeatable(parseLearnerOption),
    )
    .option(
      "--test-size <size>",
      "the share or number of rows to hold out, or 0 (default: 0.2)",
      parseTestSize,
    )
    .option("--seed <number>", "for the split and the learner (default: 0)", wholeNumber(0, 2 ** 32 - 1));
  withSharedFlags(command).action(async (data: string, flags: TrainFlags) => {
    const { train } = await import("./train.js");
    await train(data, flags);
  });
}

function addPredict(program: Command): void {
  const command = program
    .command("predict")
    .summary("predict for each row of a CSV file")
    .description("Write CSV with a column named prediction, and one row for each row of the data.")
    .argument("<model>", "a saved model")
    .argument("<data>", DATA)
    .option("-p, --probabilities", "add a column with the probability of each class")
    .option("-o, --out <file>", "write to a file instead of standard output");
  withSharedFlags(command).action(async (model: string, data: string, flags: PredictFlags) => {
    const { predict } = await import("./predict.js");
    await predict(model, data, flags);
  });
}

export function createProgram(): Command {
  const manifest = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  const program = new Command("ml")
    .description("Train a model on a CSV file, and predict with it.")
    .version(manifest.version)
    .addHelpText("afterAll", EXAMPLES)
    .configureOutput({ outputError: (message) => notify(message.trim().replaceAll("\n", " ")) });
  addTrain(program);
  addPredict(program);
  addLm(program);
  addCluster(program);
  addPca(program);
  addBandit(program);
  addWorker(program);
  return program;
}
