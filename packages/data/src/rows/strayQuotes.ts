// Two stray quotes on different lines make valid CSV, in which the rows between them are one cell.
import { isNumber } from "../columns/numbers.js";
import { isBlank, LINE_BREAK } from "./lines.js";

/** Whether each line of a cell has the delimiters that it would have if the quotes around it were strays. */
function looksLikeRows(cell: string, column: number, width: number, delimiter: string): boolean {
  const lines = cell.split(LINE_BREAK);
  const last = lines.length - 1;
  const cellsNeeded = (line: number) => (line === last ? column + 1 : width) - (line === 0 ? column : 0);
  const isGap = (line: number) => line > 0 && line < last && isBlank(lines[line]);
  return (
    last > 0 && lines.every((text, line) => isGap(line) || text.split(delimiter).length >= cellsNeeded(line))
  );
}

/** Whether the cell, without its quotes, gives whole rows that all have a number in some other column. */
function holdsRows(cells: readonly string[], column: number, delimiter: string): boolean {
  const rows = cells[column]
    .split(LINE_BREAK)
    .filter((line) => !isBlank(line))
    .map((line) => line.split(delimiter));
  rows[0]?.unshift(...cells.slice(0, column));
  rows.at(-1)?.push(...cells.slice(column + 1));
  const isNumeric = (other: number) => other !== column && rows.every((row) => isNumber(row[other].trim()));
  return (
    rows.length > 1 && rows.every((row) => row.length === cells.length) && [...cells.keys()].some(isNumeric)
  );
}

/** How likely it is that a quoted cell of this row has swallowed other rows. */
export function swallowedRows(cells: readonly string[], delimiter: string): "no" | "perhaps" | "surely" {
  const column = cells.findIndex((cell, place) => looksLikeRows(cell, place, cells.length, delimiter));
  if (column < 0) return "no";
  return holdsRows(cells, column, delimiter) ? "surely" : "perhaps";
}
