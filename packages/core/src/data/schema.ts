import { describeValue } from "../messages.js";
import { areUnnamedNumbers, unnamedColumns } from "./unnamedColumns.js";

/** A class, or a level of a category. */
export type Label = string | number | boolean;

/** What a row may hold. `null`, `undefined`, `""` and NaN are missing. */
export type Cell = Label | Date | null | undefined;

/** What a column holds. */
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

/** The names, types and levels of the columns of an X. */
export interface Schema {
  /** False when the data had no names. Its columns are then called x0, x1, … and matched by position. */
  readonly named: boolean;
  readonly columns: readonly ColumnInfo[];
  /** True if the names came from a library that writes a space as "_". X may then have either. */
  readonly underscored?: boolean;
}

/** The code of a category that was not seen in training. */
export const UNSEEN = -1;

const NO_LEVELS: readonly Label[] = /* @__PURE__ */ Object.freeze([]);

/** Describes a column, by default one of numbers. */
export function columnInfo(name: string, type: ColumnType = "number", levels = NO_LEVELS): ColumnInfo {
  return Object.freeze({ name, type, levels: levels.length > 0 ? Object.freeze([...levels]) : NO_LEVELS });
}

/** In a model's schema, free text is a category with no levels: the model keeps none of the documents. */
export function isFreeText({ type, levels }: ColumnInfo): boolean {
  return type === "category" && levels.length === 0;
}

/** Looking through a vocabulary's columns takes longer than predicting a document. */
const knownToHaveCategories = /* @__PURE__ */ new WeakMap<readonly ColumnInfo[], boolean>();
const FEW_COLUMNS = 64;

/** Whether any column is a category. */
export function hasCategories({ columns }: Schema): boolean {
  if (areUnnamedNumbers(columns)) return false;
  const isKept = columns.length > FEW_COLUMNS && Object.isFrozen(columns);
  const known = isKept ? knownToHaveCategories.get(columns) : undefined;
  if (known !== undefined) return known;
  const found = columns.some(({ type }) => type === "category");
  if (isKept) knownToHaveCategories.set(columns, found);
  return found;
}

/** Whether its columns are x0, x1, …, all numbers, so that their count says everything. */
export function isUnnamedNumbers({ named, columns }: Schema): boolean {
  if (named) return false;
  return (
    areUnnamedNumbers(columns) ||
    columns.every(({ name, type }, place) => type === "number" && name === `x${place}`)
  );
}

/** A frozen schema of these columns. */
export function schemaOf(columns: readonly ColumnInfo[], named: boolean): Schema {
  return Object.freeze({
    named,
    columns: areUnnamedNumbers(columns) ? columns : Object.freeze([...columns]),
  });
}

/** Making a schema takes longer than predicting a row, and a program's matrices tend to have few widths. */
const recentUnnamed = /* @__PURE__ */ new Map<number, Schema>();
const MOST_RECENT_UNNAMED = 4;

/** The schema of this many columns of numbers, called `x0`, `x1`, …. */
export function unnamedNumbers(count: number): Schema {
  const schema =
    recentUnnamed.get(count) ??
    schemaOf(
      unnamedColumns(count, (column) => columnInfo(`x${column}`)),
      false,
    );
  recentUnnamed.delete(count);
  recentUnnamed.set(count, schema);
  if (recentUnnamed.size > MOST_RECENT_UNNAMED)
    recentUnnamed.delete(recentUnnamed.keys().next().value as number);
  return schema;
}

/** For each of the models' schemas, the last one that fitted it. */
const lastFitting = /* @__PURE__ */ new WeakMap<Schema, Schema>();

/** Whether `given` has only numbers, in the places where `wanted` has them. Codes of levels need checking. */
export function fitsAsItIs(given: Schema, wanted: Schema): boolean {
  if (lastFitting.get(wanted) === given) return true;
  if (given.columns.length !== wanted.columns.length) return false;
  if (areUnnamedNumbers(given.columns) && areUnnamedNumbers(wanted.columns)) return true;
  for (let column = 0; column < given.columns.length; column++) {
    const own = given.columns[column];
    const { name, type } = wanted.columns[column];
    if (own.type !== "number" || type === "category" || (given.named && own.name !== name)) return false;
  }
  lastFitting.set(wanted, given);
  return true;
}

/** A column's position, from its name or position. `owner` is the option that errors name. */
export function findColumn(schema: Schema, column: string | number, owner: string): number {
  const found = schema.columns.findIndex(({ name }, place) => column === name || column === place);
  if (found < 0)
    throw new RangeError(`${owner} names column ${describeValue(column)}, which X does not have.`);
  return found;
}

/** How messages refer to a column: by name if it has one. */
export function describeColumn(schema: Schema, column: number): string {
  return `column ${schema.named ? describeValue(schema.columns[column].name) : column}`;
}

/** Whether a cell is `null`, `undefined`, `""` or NaN. */
export function isMissing(cell: unknown): boolean {
  return cell === null || cell === undefined || cell === "" || Number.isNaN(cell);
}

/** Whether a cell is text, a boolean or a finite number. */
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
