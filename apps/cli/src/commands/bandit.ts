import { type Command, InvalidArgumentError, Option } from "commander";
import { type CsvFlags, repeatable, wholeNumber } from "../flags.js";
import { DATA, withSharedFlags } from "./sharedFlags.js";

const POLICY_NAMES = ["thompson", "ucb", "epsilon-greedy", "uniform-random"] as const;

export type PolicyName = (typeof POLICY_NAMES)[number];

export interface BanditFlags extends CsvFlags {
  readonly policy: readonly PolicyName[];
  readonly drop?: readonly string[];
  readonly keep?: readonly string[];
  readonly runs: number;
  readonly seed: number;
  readonly delay: number;
  readonly discount?: number;
  readonly epsilon?: number;
  readonly exploration?: number;
  readonly json?: boolean;
  readonly report?: string;
}

function parsePolicy(text: string, earlier: readonly PolicyName[]): PolicyName[] {
  const name = POLICY_NAMES.find((known) => known === text);
  if (!name) throw new InvalidArgumentError(`Give one of ${POLICY_NAMES.join(", ")}.`);
  return earlier === POLICY_NAMES ? [name] : [...earlier, name];
}

function numberIn(range: string, test: (value: number) => boolean): (text: string) => number {
  return (text) => {
    if (/\d/.test(text) && Number.isFinite(Number(text)) && test(Number(text))) return Number(text);
    throw new InvalidArgumentError(`Give a number ${range}.`);
  };
}

export function addBandit(program: Command): void {
  const command = program
    .command("bandit")
    .summary("compare bandit policies on a table of rewards")
    .description(
      "Replay a table with a row for each round and a column of rewards for each arm, under each policy.",
    )
    .argument("<data>", DATA)
    .addOption(
      new Option("-p, --policy <name>", `${POLICY_NAMES.join(", ")}; repeatable`)
        .argParser(parsePolicy)
        .default(POLICY_NAMES, "all"),
    )
    .option("--drop <columns>", "columns that are not arms; repeatable", repeatable(String))
    .option("--keep <columns>", "arms that look like identifiers; repeatable", repeatable(String))
    .option("--runs <count>", "how many seeds to average over", wholeNumber(1, 1_000_000), 20)
    .option("--seed <number>", "the first seed", wholeNumber(0, 2 ** 32 - 1), 0)
    .option("--delay <rounds>", "how long each reward takes to arrive", wholeNumber(0, 2 ** 32 - 1), 0)
    .option(
      "--discount <factor>",
      "for rewards that drift, such as 0.999 (default: 1)",
      numberIn("above 0, up to 1", (value) => value > 0 && value <= 1),
    )
    .option(
      "--epsilon <share>",
      "for epsilon-greedy (default: 0.1)",
      numberIn("from 0 to 1", (value) => value >= 0 && value <= 1),
    )
    .option(
      "--exploration <constant>",
      "for ucb (default: 1.5)",
      numberIn("from 0 up", (value) => value >= 0),
    )
    .option("--json", "print the report as JSON")
    .option("--report <file>", "also write an HTML page with charts");
  withSharedFlags(command).action(async (data: string, flags: BanditFlags) => {
    const { bandit } = await import("../bandit.js");
    await bandit(data, flags);
  });
}
