// Finds the delimiter, and the line where the table starts, from the top of the file.
import { countOf, describeValue } from "@ml/core/authoring";
import { MissingMarkers } from "../columns/missing.js";
import { parseNumber } from "../columns/numbers.js";
import { USUAL_DELIMITERS } from "../delimiters.js";
import { hasHeaderRow, type ReadSettings } from "../readOptions.js";
import { LINE_BREAK, offsetAfterLines } from "./lines.js";
import type { Dialect } from "./normalize.js";
import { type SampledLine, splitSample, takeSample } from "./sample.js";
import { findHeader } from "./title.js";

export interface Layout {
  readonly dialect: Dialect;
  /** The number of lines above the table. */
  readonly linesAbove: number;
}

/** How the top of the file reads with one delimiter. */
interface Trial {
  readonly delimiter: string;
  readonly lines: readonly SampledLine[];
  readonly headerIndex: number;
  /** The share of the lines that agree on a width, or 0 if the header is not split. */
  readonly score: number;
}

const SEP_LINE = /^("?)sep=(?<delimiter>[^"\r\n])\1[,;\t ]*(?:\r\n?|\n|$)/i;
/** As R's write.table has them. */
const NAMES_BETWEEN_SPACES = /^"[^"\r\n]*" "/;
/** What splitting at the wrong delimiter leaves in a cell. */
const DEBRIS = /"|[,;|]$/;

/** The commonest number of cells above one, and how many lines have it. */
function usualWidth(lines: readonly SampledLine[]): { width: number; lineCount: number } {
  const counts = new Map<number, number>();
  let usual = { width: 1, lineCount: 0 };
  for (const { cells } of lines) {
    const lineCount = (counts.get(cells.length) ?? 0) + 1;
    counts.set(cells.length, lineCount);
    if (cells.length > 1 && lineCount >= usual.lineCount) usual = { width: cells.length, lineCount };
  }
  return usual;
}

function tryDelimiter(sample: string, delimiter: string, linesAbove: number, settings: ReadSettings): Trial {
  const lines = splitSample(sample, { delimiter, quotes: hasQuotes(delimiter, settings) }, linesAbove);
  const { width, lineCount } = usualWidth(lines);
  const allowsTitle = settings.skipLines === undefined && hasHeaderRow(settings);
  const headerIndex = allowsTitle && lineCount > 1 ? findHeader(lines, width) : 0;
  const score = lines[headerIndex]?.cells.length > 1 ? lineCount / lines.length : 0;
  return { delimiter, lines, headerIndex, score };
}

function hasQuotes(delimiter: string, { quotes, conventions }: ReadSettings): boolean {
  return quotes ?? !(conventions?.quotes === false && conventions.delimiter === delimiter);
}

function betterTrial(leader: Trial, other: Trial): Trial {
  if (other.score !== leader.score) return other.score > leader.score ? other : leader;
  const debrisCount = ({ lines }: Trial) =>
    lines.flatMap(({ cells }) => cells.filter((cell) => DEBRIS.test(cell))).length;
  return debrisCount(other) < debrisCount(leader) ? other : leader;
}

/** A file of one column shows no delimiter, but it matters which: a spreadsheet that uses semicolons quotes no commas. */
function delimiterOfOneColumn(sample: string, settings: ReadSettings): string {
  if (settings.decimal === ",") return ";";
  const cells = sample
    .trim()
    .split(LINE_BREAK)
    .slice(1)
    .map((cell) => cell.trim());
  const missing = new MissingMarkers(settings.missing);
  const hasDecimalCommas =
    cells.some((cell) => cell.includes(",")) &&
    cells.every((cell) => missing.has(cell) || parseNumber(cell, ","));
  return hasDecimalCommas ? ";" : (settings.conventions?.delimiter ?? ",");
}

/** The number of lines above the header, of which the caller is told. */
function skipTitle(
  { lines, headerIndex, delimiter }: Trial,
  { onWarning, spellOption }: ReadSettings,
): number {
  const skipping = (value: number) => spellOption({ option: "skipLines", value });
  const lineCount = lines[headerIndex].line() - 1;
  onWarning(
    `Skipped ${countOf(lineCount, "line")} above the header, taking ` +
      `${describeValue(lines[0].cells.filter(Boolean).join(delimiter).trim())} for a title. ` +
      `Pass ${skipping(lineCount)} to confirm this, or ${skipping(0)} to keep every line.`,
  );
  return lineCount;
}

export function findLayout(text: string, settings: ReadSettings): Layout {
  const { skipLines = 0, conventions } = settings;
  const announced = SEP_LINE.exec(text.slice(offsetAfterLines(text, skipLines)))?.groups?.delimiter;
  const linesAbove = skipLines + (announced ? 1 : 0);
  const sample = takeSample(text.slice(offsetAfterLines(text, linesAbove)));

  const known = settings.delimiter ?? announced;
  const possible = [
    ...USUAL_DELIMITERS,
    conventions?.delimiter ?? ",",
    ...(NAMES_BETWEEN_SPACES.test(sample) ? [" "] : []),
  ];
  const trials = [...new Set(known ? [known] : possible)]
    .filter((delimiter) => sample.includes(delimiter))
    .map((delimiter) => tryDelimiter(sample, delimiter, linesAbove, settings))
    .filter(({ score }) => score > 0);
  const best = trials.length > 0 ? trials.reduce(betterTrial) : undefined;
  const delimiter = best?.delimiter ?? known ?? delimiterOfOneColumn(sample, settings);
  return {
    dialect: { delimiter, quotes: hasQuotes(delimiter, settings) },
    linesAbove: best?.headerIndex ? skipTitle(best, settings) : linesAbove,
  };
}
