import type { ColumnType, Label } from "@ml/core";

export function formatCell(
  cell: Label | null,
  type: ColumnType,
  formatQuantity: (value: number) => string = String,
): string {
  if (cell === null || Number.isNaN(cell)) return "";
  if (type === "date") return new Date(Number(cell)).toISOString().replace(/T00:00:00.000Z|.000Z/, "");
  return type === "number" ? formatQuantity(Number(cell)) : String(cell);
}
