import { checkRowIndexes, gather } from "../math/indexes.js";
import { countOf, describeValue, listValues } from "../messages.js";
import { type ArrowTable, arrowColumns, isArrowTable } from "./arrow.js";
import { decodeCell, encodeCell, inferColumn, wrongCell } from "./cells.js";
import { notARecord } from "./objectReaders.js";
import type { Cell, ColumnInfo, ColumnType, Label } from "./schema.js";
import { STORED_COLUMNS, type StoredColumn } from "./storedColumn.js";
import { dropUnusedLevels } from "./unusedLevels.js";

/** A copy of a column: numbers and times (in milliseconds) with NaN for missing, or levels with null. */
export type Column = Float64Array | (Label | null)[];

/** A column's cells, with the type that they would otherwise be inferred to have. */
export interface ColumnInput {
  readonly name: string;
  readonly values: ArrayLike<Cell>;
  readonly type?: ColumnType;
}

interface TableColumn extends StoredColumn {
  readonly data: Float64Array;
}

const stored = (info: ColumnInfo, data: Float64Array): TableColumn => ({ info, data, offset: 0, stride: 1 });

function encodeColumn({ name, values, type }: ColumnInput): TableColumn {
  const where = `column ${describeValue(name)}`;
  if (typeof values?.length !== "number") throw new TypeError(`The values of ${where} must be an array.`);
  if (type !== undefined && !["number", "category", "date"].includes(type)) {
    throw new TypeError(
      `The type of ${where} must be "number", "category" or "date"; got ${describeValue(type)}.`,
    );
  }
  const info = inferColumn({ name, where, length: values.length, cellAt: (row) => values[row] }, type);
  const numeric = info.type !== "category";
  const data = new Float64Array(values.length);
  for (let row = 0; row < data.length; row++) {
    const cell = values[row];
    const value = numeric && Number.isFinite(cell) ? (cell as number) : encodeCell(info, cell);
    if (value === undefined) throw wrongCell(info, cell, row, where);
    data[row] = value;
  }
  return stored(info, data);
}

/** Named, typed columns of equal length. A table never changes; its methods give new ones. */
export class Table {
  readonly rowCount: number;
  readonly columnNames: readonly string[];
  /** Each column's name, type and levels. */
  readonly columns: readonly ColumnInfo[];
  readonly #byName = new Map<string, TableColumn>();
  readonly #stored: readonly TableColumn[];

  private constructor(columns: readonly TableColumn[], rowCount: number) {
    for (const column of columns) {
      const name = describeValue(column.info.name);
      if (this.#byName.has(column.info.name)) throw new Error(`Two columns are named ${name}.`);
      if (column.data.length !== rowCount) {
        throw new Error(
          `Column ${name} has ${countOf(column.data.length, "row")}, but the first has ${rowCount}.`,
        );
      }
      this.#byName.set(column.info.name, column);
    }
    this.rowCount = rowCount;
    this.#stored = columns;
    this.columns = Object.freeze(columns.map((column) => column.info));
    this.columnNames = Object.freeze(columns.map((column) => column.info.name));
    Object.freeze(this);
  }

  /** From `{ age: [31, 45], city: ["Oslo", null] }`, or from a list that can also give types. */
  static fromColumns(columns: Readonly<Record<string, ArrayLike<Cell>>> | readonly ColumnInput[]): Table {
    const inputs: readonly ColumnInput[] = Array.isArray(columns)
      ? columns
      : Object.entries(columns).map(([name, values]) => ({ name, values }));
    const encoded = inputs.map(encodeColumn);
    return new Table(encoded, encoded[0]?.data.length ?? 0);
  }

  /** Every key of any record becomes a column, and is missing in the records that lack it. */
  static fromRecords(records: readonly object[], types: Readonly<Record<string, ColumnType>> = {}): Table {
    const names = new Set<string>();
    for (const [row, record] of records.entries()) {
      if (typeof record !== "object" || record === null) throw notARecord(row, record);
      for (const name in record) names.add(name);
    }
    const unknown = Object.keys(types).filter((name) => !names.has(name));
    if (unknown.length > 0)
      throw new Error(`A type is given for ${listValues(unknown)}, which no record has.`);
    const own = <Value>(object: object, name: string) =>
      Object.hasOwn(object, name) ? (object as Record<string, Value>)[name] : undefined;
    return Table.fromColumns(
      [...names].map((name) => ({
        name,
        type: own<ColumnType>(types, name),
        values: records.map((record) => own<Cell>(record, name)),
      })),
    );
  }

  /** From a table of apache-arrow or flechette, column by column. Decimals become the nearest doubles, and integers beyond 2⁵³ text. */
  static fromArrow(table: ArrowTable): Table {
    if (!isArrowTable(table))
      throw new TypeError(`Table.fromArrow takes an Arrow table; got ${describeValue(table)}.`);
    return Table.fromColumns(arrowColumns(table));
  }

  get [STORED_COLUMNS](): readonly StoredColumn[] {
    return this.#stored;
  }

  column(name: string): Column {
    const { info, data } = this.#find(name);
    if (info.type !== "category") return data.slice();
    const levels = new Array<Label | null>(data.length);
    for (let row = 0; row < data.length; row++) levels[row] = data[row] >= 0 ? info.levels[data[row]] : null;
    return levels;
  }

  columnType(name: string): ColumnType {
    return this.#find(name).info.type;
  }

  select(...names: string[]): Table {
    return new Table(
      names.map((name) => this.#find(name)),
      this.rowCount,
    );
  }

  drop(...names: string[]): Table {
    const dropped = new Set(names.map((name) => this.#find(name)));
    return new Table(
      this.#stored.filter((column) => !dropped.has(column)),
      this.rowCount,
    );
  }

  /** The given rows, in the given order. A row may be taken more than once. */
  take(rowIndexes: ArrayLike<number>): Table {
    checkRowIndexes(rowIndexes, this.rowCount);
    const columns = this.#stored.map(({ info, data }) => {
      const taken = gather(data, rowIndexes);
      return stored(info.type === "category" ? dropUnusedLevels(info, taken) : info, taken);
    });
    return new Table(columns, rowIndexes.length);
  }

  /** One object for each row, with null for missing cells and a `Date` for dates. */
  toRecords(): Record<string, Label | Date | null>[] {
    // Copying a template keeps a column named __proto__ an ordinary key.
    const template = Object.fromEntries(this.columnNames.map((name) => [name, null]));
    return Array.from({ length: this.rowCount }, (_, row) => {
      const record: Record<string, Label | Date | null> = { ...template };
      for (const { info, data } of this.#stored) record[info.name] = decodeCell(info, data[row]);
      return record;
    });
  }

  #find(name: string): TableColumn {
    const column = this.#byName.get(name);
    if (column) return column;
    throw new Error(
      `There is no column ${describeValue(name)}. The columns are ${listValues(this.columnNames, 30)}.`,
    );
  }
}

/** For readers: a table that takes over columns encoded as `ColumnInfo` describes, with no copy and no check of their cells. */
export function tableOfEncoded(columns: readonly { info: ColumnInfo; data: Float64Array }[]): Table {
  // The constructor is private to keep it from users, and not from this file.
  return Reflect.construct(Table, [
    columns.map(({ info, data }) => stored(info, data)),
    columns[0]?.data.length ?? 0,
  ]);
}
