import type { Label } from "@ml/core";
import { alignColumns, printable, printing } from "@ml/core/authoring";

export function labelText(label: Label): string {
  return printable(JSON.stringify(label));
}

/** Six significant digits, or the whole part if that is longer. */
export function roundedText(value: number): string {
  return String(Math.abs(value) >= 1e5 ? Math.round(value) : Number(value.toPrecision(6)));
}

/** The rows, still a plain array, but printing as `lines` gives them. */
export function printingAs<Row>(rows: Row[], lines: (rows: Row[]) => string[]): Row[] {
  return printing(rows, () => lines(rows).join("\n"));
}

/** A heading, and a line for each row, aligned on the right. */
export function tableLines(rows: readonly Readonly<Record<string, number>>[]): string[] {
  const cells = [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(roundedText))];
  return alignColumns(cells, () => false).split("\n");
}
