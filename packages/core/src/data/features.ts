// Where X enters the library: recognises its container, and finds or matches its columns.
import { countOf, describeValue, listValues } from "../messages.js";
import { type ArrowTable, arrowColumns, isArrowTable } from "./arrow.js";
import { inferColumn } from "./cells.js";
import { fitsAsItIs, type Grid, GridReader } from "./gridReader.js";
import { isNdArray, Matrix, type NdArrayLike } from "./matrix.js";
import { isNumberArray, ndarrayCell } from "./ndarrayCells.js";
import { ArrayRowReader, absentKey, isArrayRow, isRecord, RecordReader } from "./objectReaders.js";
import type { RowReader } from "./rowReader.js";
import { type Cell, type Schema, schemaOf, unnamedNumbers } from "./schema.js";
import { STORED_COLUMNS, type StoredColumn } from "./storedColumn.js";
import { StoredReader } from "./storedReader.js";
import { Table } from "./table.js";

/** X: rows as arrays or records, a table, an Arrow table, a matrix, or a two-dimensional ndarray. */
export type Features =
  readonly ArrayLike<Cell>[] | readonly object[] | Table | ArrowTable | Matrix | NdArrayLike;

interface Stored {
  readonly rowCount: number;
  readonly named: boolean;
  readonly columns: readonly StoredColumn[];
}

type Opened = Stored | Grid | readonly unknown[];

function openNdArray(X: NdArrayLike): Grid | unknown[] {
  if (X.shape.length !== 2) throw new TypeError(`X must have two dimensions; its shape is [${X.shape}].`);
  const { data, offset, stride } = X;
  const [rowCount, width] = X.shape;
  if (!isNumberArray(data)) {
    return Array.from({ length: rowCount }, (_, row) =>
      Array.from({ length: width }, (_, column) => ndarrayCell(X, row * stride[0] + column * stride[1])),
    );
  }
  const [down, across] = [(rowCount - 1) * stride[0], (width - 1) * stride[1]];
  const first = offset + Math.min(0, down) + Math.min(0, across);
  const last = offset + Math.max(0, down) + Math.max(0, across);
  if (rowCount * width > 0 && (data[first] === undefined || data[last] === undefined)) {
    throw new RangeError(
      `X has the shape [${X.shape}], which reaches outside its ${countOf(data.length, "value")}.`,
    );
  }
  return { schema: (X as Partial<Matrix>).schema ?? unnamedNumbers(width), rowCount, data, offset, stride };
}

function byColumn(opened: Stored | Grid): Stored {
  if ("columns" in opened) return opened;
  const { schema, rowCount, data, offset, stride } = opened;
  const columns = schema.columns.map((info, at) => ({
    info,
    data,
    offset: offset + at * stride[1],
    stride: stride[0],
  }));
  return { rowCount, named: schema.named, columns };
}

/** X as a list of rows, a grid, or stored columns. It has at least one row. */
function open(X: Features, wanted?: Schema): Opened {
  if (isArrowTable(X)) {
    // A column that the model does not use may be of any type.
    const isWanted = (name: string) =>
      !wanted?.named || wanted.columns.some((column) => column.name === name);
    const columns = arrowColumns(X, isWanted);
    if (wanted && columns.length === 0) matchStored({ rowCount: 0, named: true, columns: [] }, wanted);
    return open(Table.fromColumns(columns));
  }
  let opened: Opened;
  if (Array.isArray(X)) opened = X;
  else if (isNdArray(X)) opened = openNdArray(X);
  else if (isRecord(X) && STORED_COLUMNS in X) {
    const table = X as unknown as Table;
    opened = { rowCount: table.rowCount, named: true, columns: table[STORED_COLUMNS] };
  } else {
    const hint = isRecord(X) ? " For one row, pass [row]." : "";
    throw new TypeError(
      `X must be an array of rows, a Table, a Matrix or an ndarray; got ${describeValue(X)}.${hint}`,
    );
  }
  if (("rowCount" in opened ? opened.rowCount : opened.length) === 0) throw new RangeError("X has no rows.");
  if (!("rowCount" in opened) && !isArrayRow(opened[0]) && !isRecord(opened[0])) {
    throw new TypeError(
      `Row 0: expected an array or a record, got ${describeValue(opened[0])}. ` +
        "For one row, pass [row]; for one column, values.map((value) => [value]).",
    );
  }
  return opened;
}

/** The first record's keys, once it is sure that no other record has more. */
function commonKeys(records: readonly unknown[], { sameOrder }: { sameOrder: boolean }): string[] {
  const keys = Object.keys(records[0] as object);
  const known = new Set(keys);
  for (let row = 1; row < records.length; row++) {
    const record = records[row];
    if (!isRecord(record)) continue;
    let column = 0;
    for (const key in record) {
      if (key === keys[column++]) continue;
      if (!known.has(key)) throw absentKey(0, key);
      if (sameOrder) {
        throw new TypeError(
          `Row ${row} has its keys in another order, and the model has no names to match them by.`,
        );
      }
    }
  }
  return keys;
}

function trainingReader(opened: Opened): RowReader {
  if ("stride" in opened && fitsAsItIs(opened, opened.schema))
    return new GridReader(schemaOf(opened.schema.columns, opened.schema.named), opened);
  if ("rowCount" in opened) {
    const { named, rowCount, columns } = byColumn(opened);
    return new StoredReader(
      schemaOf(
        columns.map((column) => column.info),
        named,
      ),
      rowCount,
      columns,
    );
  }
  const rows = opened as readonly (Record<string | number, unknown> | undefined)[];
  const infer = (name: string, key: string | number) =>
    inferColumn({
      name,
      where: `column ${describeValue(key)}`,
      length: rows.length,
      cellAt: (row) => rows[row]?.[key],
    });
  if (isArrayRow(opened[0])) {
    const columns = Array.from(opened[0], (_, column) => infer(`x${column}`, column));
    return new ArrayRowReader(schemaOf(columns, false), rows);
  }
  const keys = commonKeys(rows, { sameOrder: false });
  const columns = keys.map((key) => infer(key, key));
  return new RecordReader(schemaOf(columns, true), rows, keys);
}

/** Opens X for fitting: its own columns become the schema. */
export function readFeatures(X: Features): RowReader {
  const reader = trainingReader(open(X));
  if (reader.schema.columns.length === 0) throw new RangeError("X has no columns.");
  return reader;
}

function checkWidth(width: number, schema: Schema): void {
  if (width === schema.columns.length) return;
  throw new RangeError(
    `X has ${countOf(width, "column")}, but the model was fitted on ${schema.columns.length}.`,
  );
}

function matchStored({ named, columns }: Stored, schema: Schema): readonly StoredColumn[] {
  const inOrder = schema.columns.every(({ name }, column) => name === columns[column]?.info.name);
  if (named && inOrder) return columns.slice(0, schema.columns.length);
  if (named) {
    const byName = new Map(columns.map((column) => [column.info.name, column]));
    const absent = schema.columns.map(({ name }) => name).filter((name) => !byName.has(name));
    if (absent.length === 0) return schema.columns.map(({ name }) => byName.get(name) as StoredColumn);
    if (schema.named)
      throw new Error(`X has no ${absent.length > 1 ? "columns" : "column"} ${listValues(absent)}.`);
  }
  checkWidth(columns.length, schema);
  return columns;
}

const recordKeys = /* @__PURE__ */ new WeakMap<Schema, readonly string[]>();

function matchKeys(records: readonly unknown[], schema: Schema): readonly string[] {
  let names = recordKeys.get(schema);
  if (!names) {
    // Text that has been a property key compares with other keys by identity.
    names = schema.columns.map(({ name }) => Object.keys({ [name]: 0 })[0]);
    recordKeys.set(schema, names);
  }
  if (schema.named || names.every((name) => name in (records[0] as object))) return names;
  const keys = commonKeys(records, { sameOrder: true });
  checkWidth(keys.length, schema);
  return keys;
}

/** Opens X for a fitted model: by name where both have names, and otherwise by position. */
export function matchFeatures(X: Features, schema: Schema): RowReader {
  const opened = open(X, schema);
  if ("stride" in opened && fitsAsItIs(opened, schema)) return new GridReader(schema, opened);
  if ("rowCount" in opened)
    return new StoredReader(schema, opened.rowCount, matchStored(byColumn(opened), schema));
  if (isArrayRow(opened[0])) return new ArrayRowReader(schema, opened);
  return new RecordReader(schema, opened, matchKeys(opened, schema));
}

export function readMatrix(reader: RowReader, schema: Schema = reader.schema): Matrix {
  const matrix = Matrix.zeros(reader.rowCount, schema.columns.length, schema);
  reader.read(0, reader.rowCount, matrix.data, 0);
  return matrix;
}

/** Copies any X into a matrix. Categories become codes, which the matrix's `schema` explains. */
export function toMatrix(X: Features): Matrix {
  return readMatrix(readFeatures(X));
}
