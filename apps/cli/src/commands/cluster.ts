import { type Command, InvalidArgumentError, Option } from "commander";
import { parseLearnerOption, repeatable, wholeNumber } from "../flags.js";
import { DATA, type ExploringFlags, withExploringFlags, withSharedFlags } from "./sharedFlags.js";

export interface ClusterFlags extends ExploringFlags {
  readonly method: "k-means" | "hierarchical" | "dbscan";
  readonly clusters?: number;
  readonly maxClusters?: number;
  readonly seed?: number;
  readonly linkage?: string;
  readonly height?: number;
  readonly eps?: number;
  readonly minSamples?: number;
  readonly metric?: string;
  readonly set?: readonly (readonly [option: string, value: unknown])[];
  readonly out?: string;
  readonly carry?: readonly string[];
  readonly save?: string;
  readonly json?: boolean;
  readonly report?: string;
  readonly threads?: number;
}

const METHODS = ["k-means", "hierarchical", "dbscan"];

function parseMethod(text: string): string {
  const method = METHODS.find((name) => name.replace("-", "") === text.replace("-", "").toLowerCase());
  if (method) return method;
  throw new InvalidArgumentError("Give k-means, hierarchical or dbscan.");
}

function parseDistance(text: string): number {
  if (/\d/.test(text) && Number(text) >= 0 && Number(text) < Infinity) return Number(text);
  throw new InvalidArgumentError("Give a number of at least 0.");
}

export function addCluster(program: Command): void {
  const command = program
    .command("cluster")
    .summary("find groups among the rows of a CSV file")
    .description("Group the rows of a CSV file, describe the groups, and write each row's cluster.")
    .argument("<data>", DATA)
    .option("-m, --method <name>", "k-means, hierarchical or dbscan", parseMethod, "k-means")
    .option(
      "-k, --clusters <count>",
      "how many clusters (default: suggested from the data)",
      wholeNumber(1, Infinity),
    )
    .option("-o, --out <file>", "write each row's cluster as CSV")
    .option(
      "--carry <column>",
      "copy a column, such as an identifier, into that file; repeatable",
      repeatable(String),
    )
    .option("--save <file>", "save the model as JSON, for ml predict")
    .option("--json", "print the summary as JSON")
    .option("--report <file>", "also write an HTML page with charts")
    .addOption(
      new Option("--max-clusters <count>", "k-means: the most to try (default: 10)")
        .argParser(wholeNumber(1, 1000))
        .conflicts("clusters"),
    )
    .option("--seed <number>", "k-means: for the starts (default: 0)", wholeNumber(0, 2 ** 32 - 1))
    .option(
      "--linkage <name>",
      "hierarchical: ward (the default), ward.D, single, complete, average or weighted",
    )
    .addOption(
      new Option("--height <distance>", "hierarchical: cut the tree at this height")
        .argParser(parseDistance)
        .conflicts("clusters"),
    )
    .option("--eps <distance>", "dbscan: how near neighbours are (default: suggested)", parseDistance)
    .option(
      "--min-samples <count>",
      "dbscan: the neighbours of a core point (default: 5)",
      wholeNumber(1, Infinity),
    )
    .addOption(
      new Option("--metric <name>", "hierarchical and dbscan (default: euclidean)").choices([
        "euclidean",
        "manhattan",
        "cosine",
      ]),
    )
    .option(
      "--set <option=value>",
      "another learner option, such as nInit=50; repeatable",
      repeatable(parseLearnerOption),
    );
  withSharedFlags(withExploringFlags(command)).action(async (data: string, flags: ClusterFlags) => {
    const { cluster } = await import("../cluster.js");
    await cluster(data, flags);
  });
}
