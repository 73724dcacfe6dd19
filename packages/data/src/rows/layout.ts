// Finds the delimiter, and the line where the table starts, from the top of the file. Papa Parse's
// own guess takes the most even count in ten lines, which titles and decimal commas mislead.
import { countOf, describeValue } from "@ml/core/authoring";
import { isNumber } from "../columns/numbers.js";
import { USUAL_DELIMITERS } from "../delimiters.js";
import { hasHeaderRow, type ReadSettings } from "../readOptions.js";
import { isBlank, LINE_BREAK, lineAt, offsetAfterLines } from "./lines.js";

export interface Layout {
  readonly delimiter: string;
  /** The offset of the table's first line. */
  readonly start: number;
}

interface Line {
  readonly offset: number;
  readonly cells: readonly string[];
  readonly filledCount: number;
  readonly followsGap: boolean;
}

const SAMPLE_LINES = 100;
const SEP_LINE = /^("?)sep=(?<delimiter>[^"\r\n])\1[,;\t ]*(?:\r\n?|\n|$)/i;
const QUOTED_CELL = /"(?<=(?:^|[,;\t|\r\n]) *")[^"]*(?:""[^"]*)*(?:"|$)/g;
const TAB_THAT_IS_NOT_PADDING = /(?:^|[^,;|\t])\t/;
const YEAR = /^\s*(?:19|20)\d\d\s*$/;

/** Hides what is quoted from splitting, and keeps every offset. The sample may end inside a cell. */
function maskQuotedCells(text: string): string {
  return text.replace(QUOTED_CELL, (cell) => cell.replace(/[,;\t|\r\n]/g, "_").replaceAll('"', " "));
}

function splitLines(sample: string, delimiter: string): Line[] {
  const lines: Line[] = [];
  let followsGap = false;
  for (const match of sample.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const cells = match[1].split(delimiter);
    const filledCount = cells.filter((cell) => !isBlank(cell)).length;
    if (filledCount > 0) lines.push({ offset: match.index, cells, filledCount, followsGap });
    followsGap = filledCount === 0;
  }
  return lines;
}

/** The commonest number of cells above one, and how many lines have it. */
function usualWidth(lines: readonly Line[]): { width: number; lineCount: number } {
  const counts = new Map<number, number>();
  let usual = { width: 1, lineCount: 0 };
  for (const { cells } of lines) {
    const lineCount = (counts.get(cells.length) ?? 0) + 1;
    counts.set(cells.length, lineCount);
    if (cells.length > 1 && lineCount >= usual.lineCount) usual = { width: cells.length, lineCount };
  }
  return usual;
}

/** Whether the lines above `header` are a title: too sparse to be the header, with names below them. */
function isTitle(above: readonly Line[], header: Line, width: number): boolean {
  const isSparse = ({ cells, filledCount }: Line) =>
    cells[0].startsWith("#") ||
    (filledCount === 1 && !isBlank(cells[0])) ||
    cells.length <= width / 2 ||
    (header.followsGap && filledCount < header.filledCount);
  const isName = (cell: string) => !isNumber(cell.trim()) || YEAR.test(cell);
  return above.every(isSparse) && header.cells.every(isName);
}

/** The index of the header among the lines. */
function findHeader(lines: readonly Line[], width: number): number {
  const spansTable = ({ cells, filledCount }: Line) =>
    cells.length >= width - 1 &&
    (cells.length === width || !lines.some((line) => line.filledCount === width)) &&
    (filledCount > Math.max(1, width / 2) || isBlank(cells[0]));
  const index = lines.findIndex(spansTable);
  const hasRows = index > 0 && index < lines.length - 1;
  return hasRows && isTitle(lines.slice(0, index), lines[index], width) ? index : 0;
}

/** How the sample reads with one delimiter. The score is the number of lines that agree on a width. */
function tryDelimiter(sample: string, delimiter: string, allowsTitle: boolean) {
  const lines = splitLines(sample, delimiter);
  const { width, lineCount } = usualWidth(lines);
  const header = allowsTitle && lineCount > 1 ? findHeader(lines, width) : 0;
  const score = lines[header]?.cells.length > 1 ? lineCount : 0;
  return { delimiter, score, titleLength: header > 0 ? lines[header].offset : 0 };
}

export function findLayout(text: string, settings: ReadSettings): Layout {
  const skipped = offsetAfterLines(text, settings.skipLines ?? 0);
  const sepLine = SEP_LINE.exec(text.slice(skipped));
  const top = skipped + (sepLine?.[0].length ?? 0);
  const rest = text.slice(top);
  const sample = rest.slice(0, offsetAfterLines(rest, SAMPLE_LINES));
  const masked = settings.quotes === false ? sample : maskQuotedCells(sample);

  const known = settings.delimiter ?? sepLine?.groups?.delimiter;
  const allowsTitle = settings.skipLines === undefined && hasHeaderRow(settings);
  const candidates = USUAL_DELIMITERS.filter(
    (usual) => usual !== "\t" || TAB_THAT_IS_NOT_PADDING.test(masked),
  );
  const best = (known === undefined ? candidates : [known])
    .map((delimiter) => tryDelimiter(masked, delimiter, allowsTitle))
    .reduce((leader, other) => (other.score > leader.score ? other : leader));
  if (best.score === 0) return { delimiter: known ?? (settings.decimal === "," ? ";" : ","), start: top };

  const start = top + best.titleLength;
  if (best.titleLength > 0) {
    const lineCount = lineAt(text, start) - 1;
    settings.onWarning(
      `Skipped ${countOf(lineCount, "line")} above the header, taking ` +
        `${describeValue(sample.trimStart().split(LINE_BREAK, 1)[0])} for a title. ` +
        `Pass skipLines: ${lineCount} to confirm this, or skipLines: 0 to keep every line.`,
    );
  }
  return { delimiter: best.delimiter, start };
}
