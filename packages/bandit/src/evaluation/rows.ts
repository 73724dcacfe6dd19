/** Plain rows, which `String` sets as a table. */
export type Rows<Row> = Row[] & { toString(): string };

/** Control characters, line separators, and those that reorder the text around them. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

function formatCell(value: unknown, isName: boolean): string {
  if (value === null) return "n/a";
  if (isName) return String(value).replace(UNPRINTABLE, encodeURI);
  if (typeof value !== "number" || Number.isInteger(value)) return String(value);
  return Math.abs(value) >= 1000 ? value.toFixed(1) : value.toPrecision(4);
}

/** The first column holds names. */
function formatRows(rows: readonly object[]): string {
  const cells = rows.map((row) => Object.values(row).map((value, column) => formatCell(value, column === 0)));
  const lines = [Object.keys(rows[0] ?? {}), ...cells];
  const widths = lines[0].map((_, column) =>
    lines.reduce((most, line) => Math.max(most, line[column].length), 0),
  );
  const pad = (cell: string, column: number) =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return lines.map((line) => line.map(pad).join("  ")).join("\n");
}

export function printableRows<Row extends object>(rows: Row[]): Rows<Row> {
  return Object.defineProperty(rows, "toString", { value: () => formatRows(rows) });
}
