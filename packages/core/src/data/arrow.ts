// Arrow tables, as apache-arrow and flechette make them, and so DuckDB, Polars and Arquero. Neither library is
// imported: both give each column's type by the numbers of Arrow's Schema.fbs.
import { describeValue } from "../messages.js";
import type { Cell, ColumnType } from "./schema.js";
import type { ColumnInput } from "./table.js";

interface ArrowType {
  readonly typeId: number;
  /** Of a decimal: the digits after the point. */
  readonly scale?: number;
  /** Of a dictionary: the type of its values. */
  readonly dictionary?: ArrowType;
}

interface ArrowColumn extends Iterable<unknown> {
  readonly length: number;
}

export interface ArrowTable {
  readonly schema: { readonly fields: readonly { readonly name: string; readonly type: unknown }[] };
  getChildAt(index: number): ArrowColumn | null;
}

const DECIMAL = 7;
const COLUMN_TYPES: Readonly<Record<number, ColumnType>> = {
  1: "number", // Null
  2: "number", // Int
  3: "number", // FloatingPoint
  5: "category", // Utf8
  6: "category", // Bool
  [DECIMAL]: "number",
  8: "date", // Date
  10: "date", // Timestamp
  20: "category", // LargeUtf8
  24: "category", // Utf8View
};

export function isArrowTable(value: unknown): value is ArrowTable {
  const table = value as Partial<ArrowTable> | null;
  return typeof table?.getChildAt === "function" && Array.isArray(table.schema?.fields);
}

/** flechette gives a decimal as a number, or as its unscaled digits; apache-arrow as an object that prints those digits. */
function decimalOf(cell: unknown, scale = 0): number {
  return typeof cell === "number" ? cell : Number(`${cell}e${-scale}`);
}

function columnOf(table: ArrowTable, place: number): ColumnInput {
  const { name, type: declared } = table.schema.fields[place];
  const { typeId, scale } = (declared as ArrowType).dictionary ?? (declared as ArrowType);
  const type = COLUMN_TYPES[typeId];
  if (!type) {
    throw new TypeError(
      `The Arrow column ${describeValue(name)} holds neither numbers, text, booleans nor dates. Leave it out, or cast it.`,
    );
  }
  const column = table.getChildAt(place) as ArrowColumn;
  if (type === "category") return { name, type, values: [...column] as Cell[] };
  const values = new Float64Array(column.length);
  let row = 0;
  for (const cell of column) {
    if (cell === null || cell === undefined) values[row++] = Number.NaN;
    else values[row++] = typeId === DECIMAL ? decimalOf(cell, scale) : Number(cell);
  }
  return { name, type, values };
}

/** The columns, or those of them that are wanted. */
export function arrowColumns(
  table: ArrowTable,
  isWanted: (name: string) => boolean = () => true,
): ColumnInput[] {
  return table.schema.fields.flatMap(({ name }, place) => (isWanted(name) ? columnOf(table, place) : []));
}
