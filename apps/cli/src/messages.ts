// The library's messages name its options. A user of the command needs the flags instead.
import { QUOTED, type Rewrite, rewordAdvice } from "@ml/auto/advice";
import { notify } from "./terminal.js";

/** A word as it would be typed in a shell. */
export function shellWord(word: string): string {
  return /^[\w%+,./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

const flagOf = (option: string) => `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

const REWRITES: readonly Rewrite[] = [
  [
    String.raw`types: \{ (${QUOTED}): "(\w+)" \}`,
    (column, type) => `--type ${shellWord(`${JSON.parse(column)}=${type}`)}`,
  ],
  [String.raw`drop: \[(${QUOTED})\]`, (column) => `--drop ${shellWord(JSON.parse(column))}`],
  ["(header|quotes): (true|false)", (option, value) => `--${value === "false" ? "no-" : ""}${option}`],
  [String.raw`(decimal|dateOrder|encoding): "([\w.,-]+)"`, (option, value) => `${flagOf(option)} ${value}`],
  [String.raw`skipLines: (\d+)`, (count) => `--skip-lines ${count}`],
  ["set (delimiter|skipLines)", (option) => `set ${flagOf(option)}`],
  ["list it in the missing option", () => "name it with --missing"],
  ["Name one model instead", () => "Name one with --model"],
  ["the dateOrder", () => "the --date-order"],
  [String.raw`^readCsv: (\w+)`, flagOf],
  ["^trainTestSplit: a testSize", () => "A --test-size"],
  ["was not passed to loadModel. Those passed", () => "is unknown to this release. It knows"],
];

export function inCommandTerms(message: string): string {
  return rewordAdvice(message, REWRITES);
}

export function warn(message: string): void {
  notify(`warning: ${inCommandTerms(message)}`);
}

export function describeFailure(error: unknown): string {
  return inCommandTerms(error instanceof Error ? error.message : String(error));
}
