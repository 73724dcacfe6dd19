import type { Table } from "@ml/core";
import { describeValue, option, resolveOptions, STORED_COLUMNS, type StoredColumn } from "@ml/core/authoring";
import { couldBeThousands } from "./columns/numbers.js";
import { delimiterRule, quote, USUAL_DELIMITERS } from "./delimiters.js";
import { addFormulaGuard } from "./formulaGuard.js";

/** The options of `writeCsv`. */
export interface WriteCsvOptions {
  /** The character between cells. Default: ",". */
  readonly delimiter?: string;
  /** Whether text that a spreadsheet would run as a formula gets an apostrophe before it. Default: true. */
  readonly escapeFormulas?: boolean;
}

type WriteSettings = Required<WriteCsvOptions>;

const DAY = 86_400_000;
/** Other usual delimiters are quoted too, so that a reader which detects the delimiter is not misled. */
const NEEDS_QUOTES = /["\t;,|\r\n\uFEFF]|^\s|\s$|^$/;

function formatNumber(value: number, delimiter: string): string {
  if (Object.is(value, -0)) return "-0";
  // Written out in full, such a number would read as an identifier.
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toExponential();
  const text = String(value);
  return delimiter === ";" && couldBeThousands(text) ? `${text}0` : text;
}

/** A function from a time to ISO 8601. Working out a day is slow, and a column's times share few days. */
function timeFormatter(withClock: boolean): (time: number) => string {
  const days = new Map<number, string>();
  const padded = (value: number, length: number) => String(Math.floor(value)).padStart(length, "0");
  return (time) => {
    const day = Math.floor(time / DAY);
    const date = days.get(day) ?? new Date(day * DAY).toISOString().split("T")[0];
    days.set(day, date);
    if (!withClock) return date;
    const clock = time - day * DAY;
    return `${date}T${padded(clock / 3_600_000, 2)}:${padded((clock / 60_000) % 60, 2)}:${padded((clock / 1000) % 60, 2)}.${padded(clock % 1000, 3)}Z`;
  };
}

function formatText(text: string, { delimiter, escapeFormulas }: WriteSettings): string {
  const guarded = escapeFormulas ? addFormulaGuard(text) : text;
  return NEEDS_QUOTES.test(guarded) || guarded.includes(delimiter) ? quote(guarded) : guarded;
}

/** A function from a row to the column's cell as it is written. */
function cellFormatter({ info, data }: StoredColumn, settings: WriteSettings): (row: number) => string {
  if (info.type === "category") {
    const written = info.levels.map((level) => formatText(String(level), settings));
    return (row) => (data[row] >= 0 ? written[data[row] | 0] : "");
  }
  const { delimiter } = settings;
  const format =
    info.type === "date"
      ? timeFormatter(Array.from(data).some((time) => Math.abs(time % DAY) > 0))
      : (value: number) => formatNumber(value, delimiter);
  const mayHoldDelimiter = !USUAL_DELIMITERS.includes(delimiter);
  return (row) => {
    if (Number.isNaN(data[row])) return "";
    const text = format(data[row]);
    return mayHoldDelimiter && text.includes(delimiter) ? quote(text) : text;
  };
}

/** A table as CSV with a header: numbers exactly, dates in ISO 8601 and missing cells empty. */
export function writeCsv(table: Table, options?: WriteCsvOptions): string {
  const settings = resolveOptions<WriteSettings>(
    "writeCsv",
    { delimiter: delimiterRule(","), escapeFormulas: option.boolean(true) },
    options,
  );
  if (typeof table?.columnType !== "function") {
    throw new TypeError(
      `writeCsv: expected a Table; got ${describeValue(table)}. Table.fromRecords makes one from records.`,
    );
  }
  const formatters = table[STORED_COLUMNS].map((column) => cellFormatter(column, settings));
  const lines = [table.columnNames.map((name) => formatText(name, settings)).join(settings.delimiter)];
  const cells = formatters.map(() => "");
  for (let row = 0; row < table.rowCount; row++) {
    for (let column = 0; column < cells.length; column++) cells[column] = formatters[column](row);
    // Without the quotes, a row of missing cells would be skipped as an empty one.
    if (!cells[0] && !cells.some(Boolean)) cells[0] = '""';
    lines.push(cells.length === 1 ? cells[0] : cells.join(settings.delimiter));
  }
  lines.push("");
  return lines.join("\n");
}
