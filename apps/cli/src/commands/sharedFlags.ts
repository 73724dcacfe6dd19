import { type Command, Option } from "commander";
import {
  type CsvFlags,
  FORMATS,
  parseColumnType,
  parseDelimiter,
  repeatable,
  wholeNumber,
} from "../flags.js";

export const DATA = "a CSV, JSON, JSON Lines, Parquet or xlsx file, or - for standard input";

export function withSharedFlags(command: Command): Command {
  return command
    .option("--threads <count>", "the most threads to use (default: every core)", wholeNumber(1, 256))
    .optionsGroup("Reading the data (detected unless given):")
    .addOption(
      new Option("--format <name>", "by default from the file's extension, or else csv").choices(FORMATS),
    )
    .option("--sheet <name>", "of an xlsx file that has several")
    .option("--type <column=type>", "number, category, date or text; repeatable", repeatable(parseColumnType))
    .option("--delimiter <character>", "what separates cells; tab for a tab", parseDelimiter)
    .addOption(new Option("--decimal <mark>", "the decimal mark").choices([".", ","]))
    .addOption(new Option("--date-order <order>", "how to read 01/02/24").choices(["dmy", "mdy", "ymd"]))
    .option("--missing <cell>", "another cell that means missing; repeatable", repeatable(String))
    .option("--no-default-missing", "read NA, null, ? and the like as ordinary cells")
    .option("--header", "the first row holds names, even if they are numbers")
    .option("--no-header", "the first row is data; columns are x0, x1, ...")
    .option("--names <a,b,...>", "the names for a file without a header")
    .option("--skip-lines <count>", "the number of lines above the table", wholeNumber(0, Infinity))
    .option("--total-row", "the last row is a total, and no data")
    .option("--no-total-row", "the last row is data, even if it looks like a total")
    .option("--quotes", "trust quoted cells that span lines")
    .option("--no-quotes", "read quotes as ordinary characters")
    .option("--encoding <name>", "such as windows-1252 or utf-16le (default: utf-8)");
}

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
