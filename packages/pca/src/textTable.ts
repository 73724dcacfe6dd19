/** Control characters, line separators, and those that reorder the text around them. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const printable = (text: string) =>
  text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Lines in which the first column is flush left and the others flush right. A terminal shows them and does not obey them. */
export function alignTable(table: readonly (readonly string[])[]): string[] {
  const cells = table.map((line) => line.map(printable));
  const widths = cells[0].map((_, column) =>
    cells.reduce((widest, line) => Math.max(widest, line[column].length), 0),
  );
  return cells.map((line) =>
    line
      .map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column])))
      .join("  "),
  );
}
