// Readers for rows that are JavaScript objects: arrays of cells, and records.
import { countOf, describeValue } from "../messages.js";
import { RowReader } from "./rowReader.js";
import type { Schema } from "./schema.js";

const categoryFlags = /* @__PURE__ */ new WeakMap<Schema, Uint8Array>();

/** 1 for each category column. Kept, since predicting one row takes less time than making it. */
function categoriesOf(schema: Schema): Uint8Array {
  let flags = categoryFlags.get(schema);
  if (!flags) {
    flags = Uint8Array.from(schema.columns, (column) => Number(column.type === "category"));
    categoryFlags.set(schema, flags);
  }
  return flags;
}

export function isArrayRow(row: unknown): row is ArrayLike<unknown> {
  return Array.isArray(row) || ArrayBuffer.isView(row);
}

export function isRecord(row: unknown): row is Record<string, unknown> {
  return typeof row === "object" && row !== null && !isArrayRow(row) && !(row instanceof Date);
}

export class ArrayRowReader extends RowReader {
  constructor(
    schema: Schema,
    private readonly rows: readonly unknown[],
  ) {
    super(schema, rows.length);
  }

  read(start: number, end: number, into: Float64Array, offset: number): void {
    const isCategory = categoriesOf(this.schema);
    const width = isCategory.length;
    for (let row = start, place = offset; row < end; row++, place += width) {
      const cells = this.rows[row];
      if (!isArrayRow(cells) || cells.length !== width) {
        const got = isArrayRow(cells) ? cells.length : describeValue(cells);
        throw new TypeError(`Row ${row}: expected ${countOf(width, "column")}, got ${got}.`);
      }
      for (let column = 0; column < width; column++) {
        const cell = cells[column];
        // Only a finite number gives 0 when taken from itself.
        if (typeof cell === "number" && cell - cell === 0 && isCategory[column] === 0)
          into[place + column] = cell;
        else into[place + column] = this.encode(cell, row, column);
      }
    }
  }
}

export class RecordReader extends RowReader {
  constructor(
    schema: Schema,
    private readonly rows: readonly unknown[],
    /** The key of each of the schema's columns. */
    private readonly keys: readonly string[],
  ) {
    super(schema, rows.length);
  }

  read(start: number, end: number, into: Float64Array, offset: number): void {
    const { keys } = this;
    const isCategory = categoriesOf(this.schema);
    for (let row = start, place = offset; row < end; row++, place += keys.length) {
      const record = this.rows[row];
      if (!isRecord(record))
        throw new TypeError(`Row ${row}: expected a record, got ${describeValue(record)}.`);
      // Within for-in a key is read without a hash look-up, so take all that come in the expected order.
      let column = 0;
      for (const key in record) {
        if (key !== keys[column]) continue;
        const cell = record[key];
        if (typeof cell === "number" && cell - cell === 0 && isCategory[column] === 0)
          into[place + column] = cell;
        else into[place + column] = this.encode(cell, row, column);
        if (++column === keys.length) break;
      }
      for (; column < keys.length; column++) {
        const cell = record[keys[column]];
        if (cell === undefined && !(keys[column] in record)) throw absentKey(row, keys[column]);
        into[place + column] = this.encode(cell, row, column);
      }
    }
  }
}

export function absentKey(row: number, key: string): TypeError {
  return new TypeError(`Row ${row} has no column ${describeValue(key)}. Write null for a missing value.`);
}
