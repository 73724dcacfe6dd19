import { sortedOrder } from "./sortTexts.js";
import type { TextColumn } from "./textColumn.js";

/** A column's sorted levels, and each row's index among them. */
export function toCategories(column: TextColumn): { levels: string[]; data: Float64Array } {
  const { entries } = column;
  const levels: string[] = [];
  const levelOf = new Int32Array(column.texts.length);
  // Cells that differ only in their padding are one level.
  for (const index of sortedOrder(entries.map(({ text }) => text))) {
    const { text, code } = entries[index];
    if (text !== levels.at(-1)) levels.push(text);
    levelOf[code] = levels.length - 1;
  }
  return { levels, data: column.convert(({ code }) => levelOf[code]) };
}
