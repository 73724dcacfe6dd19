import type { Table } from "@ml/core";
import { describeValue, option, resolveOptions } from "@ml/core/authoring";
import Papa from "papaparse";
import { couldBeThousands } from "./columns/plainNumber.js";
import { delimiterRule, USUAL_DELIMITERS } from "./delimiters.js";
import { addFormulaGuard } from "./formulaGuard.js";

export interface WriteCsvOptions {
  /** The character between cells. Default: ",". */
  readonly delimiter?: string;
  /** Whether text that a spreadsheet would run as a formula gets an apostrophe before it. Default: true. */
  readonly escapeFormulas?: boolean;
}

const DAY = 86_400_000;

function formatNumber(value: number, delimiter: string): string {
  if (Object.is(value, -0)) return "-0";
  // Written out in full, such a number would read as an identifier.
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toExponential();
  const text = String(value);
  return delimiter === ";" && couldBeThousands(text) ? `${text}0` : text;
}

function formatDate(time: number, withTime: boolean): string {
  const text = new Date(time).toISOString();
  return withTime ? text : text.slice(0, text.indexOf("T"));
}

/** A function from a row to the text of the column's cell, or to null if that is missing. */
function cellFormatter(
  table: Table,
  name: string,
  delimiter: string,
  formatText: (text: string) => string,
): (row: number) => string | null {
  const values = table.column(name);
  if (Array.isArray(values)) return (row) => (values[row] === null ? null : formatText(String(values[row])));
  const isDate = table.columnType(name) === "date";
  const withTime = isDate && values.some((time) => Math.abs(time % DAY) > 0);
  return (row) => {
    if (Number.isNaN(values[row])) return null;
    return isDate ? formatDate(values[row], withTime) : formatNumber(values[row], delimiter);
  };
}

/** A table as CSV with a header: numbers exactly, dates in ISO 8601 and missing cells empty. */
export function writeCsv(table: Table, options?: WriteCsvOptions): string {
  const { delimiter, escapeFormulas } = resolveOptions<Required<WriteCsvOptions>>(
    "writeCsv",
    { delimiter: delimiterRule(","), escapeFormulas: option.boolean(true) },
    options,
  );
  if (typeof table?.columnType !== "function") {
    throw new TypeError(
      `writeCsv: expected a Table; got ${describeValue(table)}. Table.fromRecords makes one from records.`,
    );
  }
  const formatText = escapeFormulas ? addFormulaGuard : String;
  const formatters = table.columnNames.map((name) => cellFormatter(table, name, delimiter, formatText));
  const needsQuotes = (cell: string) => cell === "" || USUAL_DELIMITERS.some((other) => cell.includes(other));
  const lines = [Papa.unparse([table.columnNames.map(formatText)], { delimiter, quotes: needsQuotes })];
  const quotes = table.columns.map(({ type }) => type === "category");
  const config = { delimiter, quotes: (cell: string, column: number) => quotes[column] && needsQuotes(cell) };
  for (let row = 0; row < table.rowCount; row++) {
    const cells = formatters.map((format) => format(row));
    // Without the quotes, a row of missing cells would be skipped as an empty one.
    const prefix = cells.every((cell) => cell === null) ? '""' : "";
    lines.push(prefix + Papa.unparse([cells], config));
  }
  return `${lines.join("\n")}\n`;
}
