import type { DataFile } from "./dataFile.js";

/** How `csvOf` writes. */
export const DIALECT = { delimiter: ",", decimal: ".", quotes: true } as const;

function textOf(cell: unknown): string {
  if (cell === null || cell === undefined || Number.isNaN(cell)) return "";
  if (cell instanceof Date) return cell.toISOString();
  // A column of raw bytes must not make the whole table look like a binary file.
  if (typeof cell === "string") return cell.replaceAll("\0", "\uFFFD");
  if (typeof cell !== "object") return String(cell);
  return JSON.stringify(cell, (_, value) => (typeof value === "bigint" ? String(value) : value));
}

/** Quoting an empty cell marks its row as data, and not as a blank line. */
export function csvOf(
  rows: readonly (readonly unknown[])[],
  { keepsEmptyRows }: { keepsEmptyRows: boolean },
): string {
  const field = (text: string) => (text === "" && !keepsEmptyRows ? "" : `"${text.replaceAll('"', '""')}"`);
  return rows.map((row) => `${row.map((cell) => field(textOf(cell))).join(",")}\n`).join("");
}

export function fromNamedRows(names: readonly string[], rows: readonly (readonly unknown[])[]): DataFile {
  return {
    csv: csvOf([names, ...rows], { keepsEmptyRows: true }),
    known: { ...DIALECT, header: true, skipLines: 0 },
  };
}

/** Whether a cell is text such as "007". Other numbers are often stored as text by accident, and are read as numbers. */
export const isPaddedCode = (cell: unknown) => typeof cell === "string" && /^0\d+$/.test(cell);

/** The names of the columns in which some cell passes the test. */
export function columnsWith(
  isWanted: (cell: unknown) => boolean,
  names: readonly string[],
  rows: readonly (readonly unknown[])[],
): Set<string> {
  return new Set(names.filter((_, column) => rows.some((row) => isWanted(row[column]))));
}
