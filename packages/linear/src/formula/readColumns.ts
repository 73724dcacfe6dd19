// From the caller's data to the columns that a formula names.
import { type Cell, type Features, type Schema, Table } from "@ml/core";
import { gather, isNdArray, isPlainObject, type RowReader, readFeatures } from "@ml/core/authoring";
import type { Columns, Vector } from "./evaluate.js";

/** Any X, or columns by name: `{ x: [1, 2], y: [3, 5] }`. */
export type Data = Features | Readonly<Record<string, ArrayLike<Cell>>>;

const CELLS_PER_TILE = 4096;

const isList = (value: unknown) => Array.isArray(value) || ArrayBuffer.isView(value);

export function asFeatures(data: Data): Features {
  const isByName =
    isPlainObject(data) &&
    !isNdArray(data) &&
    !("rowCount" in data && "columns" in data) &&
    Object.values(data).every(isList);
  return isByName ? Table.fromColumns(data as Record<string, ArrayLike<Cell>>) : (data as Features);
}

const isRecords = (X: Features): X is readonly Record<string, unknown>[] =>
  Array.isArray(X) && isPlainObject(X[0]);

export function columnNamesOf(X: Features): readonly string[] {
  return isRecords(X) ? Object.keys(X[0]) : readFeatures(X).schema.columns.map(({ name }) => name);
}

/** Opens X for fitting. Columns that are not wanted may hold anything, and are left out where they have names. */
export function openWanted(X: Features, wanted: ReadonlySet<string>): RowReader {
  if (wanted.size === 0 || !isRecords(X) || Object.keys(X[0]).length === wanted.size) return readFeatures(X);
  const names = Object.keys(X[0]).filter((name) => wanted.has(name));
  const narrowed = (record: Record<string, unknown>) =>
    Object.fromEntries(names.filter((name) => name in record).map((name) => [name, record[name]]));
  return readFeatures(X.map((record) => (isPlainObject(record) ? narrowed(record) : record)));
}

export function columnsOf({ columns }: Schema, values: readonly Float64Array[], rowCount: number): Columns {
  const entries = columns.map(({ name, type, levels }, column): [string, Vector] => [
    name,
    { values: values[column], levels: type === "category" ? levels : undefined },
  ]);
  return { rowCount, byName: new Map(entries) };
}

/** Copies all of a reader's columns. */
export function readColumns(reader: RowReader): Columns {
  const { rowCount, schema } = reader;
  const width = schema.columns.length;
  const cells = new Float64Array(rowCount * width);
  const tileRows = Math.min(rowCount, Math.ceil(CELLS_PER_TILE / width));
  const tile = new Float64Array(tileRows * width);
  for (let first = 0; first < rowCount; first += tileRows) {
    const count = Math.min(tileRows, rowCount - first);
    reader.read(first, first + count, tile, 0);
    for (let column = 0; column < width; column++) {
      const start = column * rowCount + first;
      for (let row = 0; row < count; row++) cells[start + row] = tile[row * width + column];
    }
  }
  const values = schema.columns.map((_, column) =>
    cells.subarray(column * rowCount, (column + 1) * rowCount),
  );
  return columnsOf(schema, values, rowCount);
}

/** The rows in which none of the named columns is missing. */
export function completeRows({ rowCount, byName }: Columns, names: Iterable<string>): Int32Array {
  const isComplete = new Uint8Array(rowCount).fill(1);
  for (const name of names) {
    const { values } = byName.get(name) as Vector;
    for (let row = 0; row < rowCount; row++) if (Number.isNaN(values[row])) isComplete[row] = 0;
  }
  const rows = new Int32Array(rowCount);
  let count = 0;
  for (let row = 0; row < rowCount; row++) if (isComplete[row]) rows[count++] = row;
  return rows.subarray(0, count);
}

export function takeRows(columns: Columns, rows: Int32Array): Columns {
  if (rows.length === columns.rowCount) return columns;
  const entries = [...columns.byName].map(([name, { values, levels }]): [string, Vector] => [
    name,
    { values: gather(values, rows), levels },
  ]);
  return { rowCount: rows.length, byName: new Map(entries), rowNumbers: rows };
}
