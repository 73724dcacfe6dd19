import { type Command, InvalidArgumentError } from "commander";
import { repeatable } from "../flags.js";
import { DATA, type ExploringFlags, withExploringFlags, withSharedFlags } from "./sharedFlags.js";

export interface PcaFlags extends ExploringFlags {
  readonly components?: number;
  readonly whiten?: boolean;
  readonly out?: string;
  readonly carry?: readonly string[];
  readonly save?: string;
  readonly json?: boolean;
  readonly report?: string;
  readonly threads?: number;
}

function parseComponents(text: string): number {
  const isPercentage = text.endsWith("%");
  const size = isPercentage ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (size > 0 && (size < 1 || /^\d+$/.test(text))) return size;
  throw new InvalidArgumentError("Give a whole number, or a share of the variance such as 0.9 or 90%.");
}

export function addPca(program: Command): void {
  const command = program
    .command("pca")
    .summary("find the principal components of a CSV file")
    .description("Print the principal components of a CSV file's columns, and write each row's scores.")
    .argument("<data>", DATA)
    .option(
      "-n, --components <size>",
      "how many to keep, or the share of the variance (default: up to 5)",
      parseComponents,
    )
    .option("-o, --out <file>", "write each row's scores as CSV")
    .option(
      "--carry <column>",
      "copy a column, such as an identifier, into the scores; repeatable",
      repeatable(String),
    )
    .option("--whiten", "give each component's scores a variance of 1")
    .option("--save <file>", "save the model as JSON")
    .option("--json", "print the summary as JSON, with every row")
    .option("--report <file>", "also write an HTML page with charts");
  withSharedFlags(withExploringFlags(command)).action(async (data: string, flags: PcaFlags) => {
    const { findComponents } = await import("../pca.js");
    await findComponents(data, flags);
  });
}
