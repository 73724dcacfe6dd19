import type { Command } from "commander";
import { type CsvFlags, repeatable } from "../flags.js";

/** The flags of a command that looks at a table with no target. */
export interface ExploringFlags extends CsvFlags {
  readonly columns?: readonly string[];
  readonly drop?: readonly string[];
  readonly keep?: readonly string[];
  readonly scale: boolean;
}

export function withExploringFlags(command: Command): Command {
  return command
    .option("-c, --columns <columns>", "use only these columns; repeatable", repeatable(String))
    .option("--drop <columns>", "leave out these columns; repeatable", repeatable(String))
    .option("--keep <columns>", "use these although they look like identifiers", repeatable(String))
    .option("--no-scale", "leave columns of numbers in their own units");
}

export function addCluster(_program: Command): void {}
