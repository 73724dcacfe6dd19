import { describeValue } from "../messages.js";

/** A class, or a level of a category. */
export type Label = string | number | boolean;

/** What a row may hold. `null`, `undefined`, `""` and NaN are missing. */
export type Cell = Label | Date | null | undefined;

export type ColumnType = "number" | "category" | "date";

/**
 * A column's name and type. Inside the library every cell is a double: a date is its time in
 * milliseconds, a category is an index into `levels`, and a missing cell is NaN.
 */
export interface ColumnInfo {
  readonly name: string;
  readonly type: ColumnType;
  /** A category's levels, sorted. Empty for the other types. */
  readonly levels: readonly Label[];
}

export interface Schema {
  /** False when the data had no names. Its columns are then called x0, x1, … and matched by position. */
  readonly named: boolean;
  readonly columns: readonly ColumnInfo[];
}

/** The code of a category that was not seen in training. */
export const UNSEEN = -1;

export function columnInfo(
  name: string,
  type: ColumnType = "number",
  levels: readonly Label[] = [],
): ColumnInfo {
  return Object.freeze({ name, type, levels: Object.freeze([...levels]) });
}

export function schemaOf(columns: readonly ColumnInfo[], named: boolean): Schema {
  return Object.freeze({ named, columns: Object.freeze([...columns]) });
}

/** A program's matrices tend to have one width, and making their schema takes longer than predicting a row. */
let lastUnnamed: Schema | undefined;

export function unnamedNumbers(count: number): Schema {
  if (lastUnnamed?.columns.length !== count) {
    lastUnnamed = schemaOf(
      Array.from({ length: count }, (_, column) => columnInfo(`x${column}`)),
      false,
    );
  }
  return lastUnnamed;
}

/** How messages refer to a column: by name if it has one. */
export function describeColumn(schema: Schema, column: number): string {
  return `column ${schema.named ? describeValue(schema.columns[column].name) : column}`;
}

export function isMissing(cell: unknown): boolean {
  return cell === null || cell === undefined || cell === "" || Number.isNaN(cell);
}

export function isLabel(cell: unknown): cell is Label {
  return typeof cell === "string" || typeof cell === "boolean" || Number.isFinite(cell);
}

/** Booleans, then numbers, then text in code-point order: the same in every locale. */
export function compareLabels(a: Label, b: Label): number {
  if (typeof a !== typeof b) return typeof a < typeof b ? -1 : 1;
  if (typeof a !== "string" || typeof b !== "string") return Number(a) - Number(b);
  let place = 0;
  while (place < a.length && a[place] === b[place]) place++;
  return (a.codePointAt(place) ?? -1) - (b.codePointAt(place) ?? -1);
}
