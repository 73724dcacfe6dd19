import { type Command, Option } from "commander";
import type { CsvFlags } from "../flags.js";
import { DATA, withSharedFlags } from "./sharedFlags.js";

const FAMILIES = ["gaussian", "binomial", "poisson", "gamma", "Gamma"] as const;
const LINKS = ["identity", "log", "inverse", "sqrt", "logit", "probit", "cloglog", "cauchit"] as const;
const SELECTIONS = ["p-value", "aic", "bic"] as const;

export interface LmFlags extends CsvFlags {
  readonly family?: (typeof FAMILIES)[number];
  readonly link?: (typeof LINKS)[number];
  readonly weights?: string;
  readonly select?: (typeof SELECTIONS)[number];
  readonly robust?: boolean;
  readonly anova?: boolean;
  readonly json?: boolean;
  readonly report?: string;
  readonly out?: string;
  readonly threads?: number;
}

export function addLm(program: Command): void {
  const command = program
    .command("lm")
    .summary("fit a regression formula, and print its summary")
    .description("Fit a linear or generalised linear model to a CSV file, and print its summary as R does.")
    .argument("<data>", DATA)
    .argument("<formula>", "in single quotes, such as 'log(price) ~ area + `floor level` * city'")
    .addOption(new Option("-f, --family <name>", "fit a generalised linear model").choices(FAMILIES))
    .addOption(new Option("--link <name>", "in place of the family's usual link").choices(LINKS))
    .option("--weights <column>", "the column of the rows' weights")
    .addOption(
      new Option("--select <rule>", "drop terms while p > 0.05, or go stepwise by a criterion").choices(
        SELECTIONS,
      ),
    )
    .option("--robust", "give HC3 standard errors")
    .option("--anova", "also test each term after those before it")
    .option("--json", "print the summary as JSON")
    .option("--report <file>", "also write an HTML page with charts")
    .option("-o, --out <file>", "save the model as JSON");
  withSharedFlags(command).action(async (data: string, formula: string, flags: LmFlags) => {
    const { regress } = await import("../lm.js");
    await regress(data, formula, flags);
  });
}
