import type { Label } from "@ml/core";

/** Text with an escape for each character that could move a terminal's cursor or reorder a line. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function labelText(label: Label): string {
  return printable(JSON.stringify(label));
}

/** Six significant digits, or the whole part if that is longer. */
export function roundedText(value: number): string {
  return String(Math.abs(value) >= 1e5 ? Math.round(value) : Number(value.toPrecision(6)));
}

/** The rows, still a plain array, but printing as `lines` gives them. */
export function printingAs<Row>(rows: Row[], lines: (rows: Row[]) => string[]): Row[] {
  return Object.defineProperty(rows, "toString", { value: () => lines(rows).join("\n") });
}

/** A heading, and a line for each row, aligned on the right. */
export function tableLines(rows: readonly Readonly<Record<string, number>>[]): string[] {
  const cells = [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(roundedText))];
  const widths = cells[0].map((_, column) =>
    cells.reduce((most, line) => Math.max(most, line[column].length), 0),
  );
  return cells.map((line) => line.map((cell, column) => cell.padStart(widths[column])).join("  "));
}
