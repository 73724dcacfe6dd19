import type { Command } from "commander";
import type { PredictFlags } from "../flags.js";
import { DATA, withSharedFlags } from "./sharedFlags.js";

export function addPredict(program: Command): void {
  const command = program
    .command("predict")
    .summary("predict for each row of a CSV file")
    .description("Write CSV with a column named prediction, and one row for each row of the data.")
    .argument("<model>", "a saved model")
    .argument("<data>", DATA)
    .option("-p, --probabilities", "add a column with the probability of each class")
    .option("-o, --out <file>", "write to a file instead of standard output");
  withSharedFlags(command).action(async (model: string, data: string, flags: PredictFlags) => {
    const { predict } = await import("../predict.js");
    await predict(model, data, flags);
  });
}
