// Where X enters the library: gives each container its reader.
import { MAX_COLUMNS, requireAtMost } from "../limits.js";
import { describeValue } from "../messages.js";
import { requireMemory } from "../runtime/memoryLimit.js";
import { inferColumn } from "./cells.js";
import { byColumn, type Features, type Opened, open, type Stored, schemaOfStored } from "./containers.js";
import { GridReader } from "./gridReader.js";
import { commonKeys, matchKeys, matchPlaces } from "./matching.js";
import { Matrix } from "./matrix.js";
import { ArrayRowReader, isArrayRow, RecordReader } from "./objectReaders.js";
import type { RowReader } from "./rowReader.js";
import { columnInfo, fitsAsItIs, type Schema, schemaOf } from "./schema.js";
import { isSparse, type SparseMatrix } from "./sparseMatrix.js";
import { SparseReader, selectSparseColumns } from "./sparseReader.js";
import { StoredReader } from "./storedReader.js";

export type { Features };

/** Says why a learner that works on dense rows cannot take a sparse matrix, if it cannot. */
function requireRoomToExpand({ rowCount, columnCount }: SparseMatrix): void {
  requireMemory(
    8 * rowCount * columnCount,
    () => `X is sparse, and this method works on dense rows. A dense copy of ${rowCount} × ${columnCount}`,
    "Reduce the columns with truncatedSvd, or use a linear model, a linear SVM or naive Bayes.",
  );
}

function sparseReader(matrix: SparseMatrix, schema: Schema): RowReader {
  if (fitsAsItIs(matrix.schema, schema)) return new SparseReader(schema, matrix);
  const places = matchPlaces(matrix.schema, schema);
  const own = schemaOf(
    places.map((place) => columnInfo(`x${place}`)),
    false,
  );
  const selected = selectSparseColumns(matrix, places, own);
  if (fitsAsItIs(own, schema)) return new SparseReader(schema, selected);
  // Categories are looked up cell by cell, and 0 is a code like any other.
  requireRoomToExpand(selected);
  return new StoredReader(schema, matrix.rowCount, byColumn(selected.toMatrix()).columns);
}

/** Records give 0: one that has too many keys would not fit in memory itself. */
function widthOf(opened: Opened): number {
  if ("schema" in opened) return opened.schema.columns.length;
  if ("rowCount" in opened) return opened.columns.length;
  return isArrayRow(opened[0]) ? opened[0].length : 0;
}

function trainingReader(opened: Opened): RowReader {
  if (isSparse(opened)) return sparseReader(opened, opened.schema);
  if ("stride" in opened && fitsAsItIs(opened.schema, opened.schema))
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

/** Opens X for fitting: its own columns become the schema. A sparse X must fit in memory dense, unless `takesSparse`. */
export function readFeatures(X: Features, { takesSparse = false } = {}): RowReader {
  if (isSparse(X) && !takesSparse) requireRoomToExpand(X);
  const opened = open(X);
  if (!(isSparse(opened) && takesSparse)) requireAtMost(widthOf(opened), MAX_COLUMNS, "X has", "column");
  const reader = trainingReader(opened);
  if (reader.schema.columns.length === 0) throw new RangeError("X has no columns.");
  return reader;
}

/** Whether it has the schema's columns, in order, and no others. */
function hasColumnsOf(stored: Stored, { columns }: Schema): boolean {
  if (stored.columns.length !== columns.length) return false;
  for (let column = 0; column < columns.length; column++)
    if (stored.columns[column].info.name !== columns[column].name) return false;
  return true;
}

/** Opens X for a fitted model: by name where both have names, and otherwise by position. */
export function matchFeatures(X: Features, schema: Schema): RowReader {
  const opened = open(X, schema);
  if (!("rowCount" in opened)) {
    if (isArrayRow(opened[0])) return new ArrayRowReader(schema, opened);
    return new RecordReader(schema, opened, matchKeys(opened, schema));
  }
  if (isSparse(opened)) return sparseReader(opened, schema);
  if ("stride" in opened && fitsAsItIs(opened.schema, schema)) return new GridReader(schema, opened);
  const stored = byColumn(opened);
  const sources = hasColumnsOf(stored, schema)
    ? stored.columns
    : matchPlaces(schemaOfStored(stored), schema).map((place) => stored.columns[place]);
  return new StoredReader(schema, stored.rowCount, sources);
}

/** Copies all of a reader's rows into a matrix. */
export function readMatrix(reader: RowReader, schema: Schema = reader.schema): Matrix {
  const matrix = Matrix.zeros(reader.rowCount, schema.columns.length, schema);
  reader.read(0, reader.rowCount, matrix.data, 0);
  return matrix;
}

/** Copies any X into a matrix. Categories become codes, which the matrix's `schema` explains. */
export function toMatrix(X: Features): Matrix {
  return readMatrix(readFeatures(X));
}
