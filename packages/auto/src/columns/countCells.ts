import type { Table } from "@ml/core";
import { STORED_COLUMNS } from "@ml/core/authoring";

/** How many of a column's cells are not missing, and for a category how many of its levels they use. */
export function countCells(table: Table, name: string): { cellCount: number; levelCount: number } {
  const [{ info, data }] = table.select(name)[STORED_COLUMNS];
  const isUsed = new Uint8Array(info.levels.length);
  let cellCount = 0;
  for (let row = 0; row < data.length; row++) {
    if (Number.isNaN(data[row])) continue;
    cellCount++;
    if (isUsed.length > 0) isUsed[data[row]] = 1;
  }
  return { cellCount, levelCount: isUsed.reduce((count, used) => count + used, 0) };
}
