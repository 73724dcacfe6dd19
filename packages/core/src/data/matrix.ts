import { countOf } from "../messages.js";
import { requireMemory } from "../runtime/memoryLimit.js";
import { type Schema, unnamedNumbers } from "./schema.js";

/** The layout of a scijs ndarray. A `Matrix` has it too. */
export interface NdArrayLike {
  readonly data: unknown;
  readonly shape: readonly number[];
  readonly stride: readonly number[];
  readonly offset: number;
}

/** Whether a value has the layout of a scijs ndarray. */
export function isNdArray(value: unknown): value is NdArrayLike {
  const { shape, stride } = (value ?? {}) as Partial<NdArrayLike>;
  return Array.isArray(shape) && Array.isArray(stride);
}

export function checkSchemaWidth(schema: Schema | undefined, columnCount: number): void {
  if (!schema || schema.columns.length === columnCount) return;
  throw new TypeError(
    `The schema has ${countOf(schema.columns.length, "column")}, and the matrix ${columnCount}.`,
  );
}

export function noSuchCell(row: number, column: number, shape: readonly number[]): RangeError {
  return new RangeError(`There is no cell (${row}, ${column}) in a ${shape[0]} × ${shape[1]} matrix.`);
}

/** Rows of doubles, laid out as an ndarray: the cell (i, j) is `data[i * columnCount + j]`. */
export class Matrix implements NdArrayLike {
  readonly data: Float64Array;
  readonly shape: [rows: number, columns: number];
  readonly stride: [number, number];
  readonly offset = 0;
  readonly dtype = "float64";
  readonly order: [number, number] = [1, 0];
  #schema: Schema | undefined;

  /** Wraps row-major `data` without copying it. `schema` names the columns, and marks those that hold category codes. */
  constructor(data: Float64Array, shape: readonly [rows: number, columns: number], schema?: Schema) {
    const [rowCount, columnCount] = shape;
    if (!(data instanceof Float64Array) || data.length !== rowCount * columnCount) {
      throw new TypeError(
        `A ${rowCount} × ${columnCount} matrix needs a Float64Array of ${rowCount * columnCount}.`,
      );
    }
    checkSchemaWidth(schema, columnCount);
    this.data = data;
    this.shape = [rowCount, columnCount];
    this.stride = [columnCount, 1];
    this.#schema = schema;
  }

  static zeros(rowCount: number, columnCount: number, schema?: Schema): Matrix {
    requireMemory(8 * rowCount * columnCount, () => `A matrix of ${rowCount} × ${columnCount}`);
    return new Matrix(new Float64Array(rowCount * columnCount), [rowCount, columnCount], schema);
  }

  get rowCount(): number {
    return this.shape[0];
  }

  get columnCount(): number {
    return this.shape[1];
  }

  get schema(): Schema {
    this.#schema ??= unnamedNumbers(this.columnCount);
    return this.#schema;
  }

  get columnNames(): string[] {
    return this.schema.columns.map((column) => column.name);
  }

  get(row: number, column: number): number {
    const value =
      column >= 0 && column < this.columnCount ? this.data[row * this.columnCount + column] : undefined;
    if (value !== undefined) return value;
    throw noSuchCell(row, column, this.shape);
  }

  /** A copy of one column. */
  column(column: number): Float64Array {
    const values = new Float64Array(this.rowCount);
    const { data, columnCount } = this;
    if (!(Number.isInteger(column) && column >= 0 && column < columnCount))
      throw noSuchCell(0, column, this.shape);
    for (let row = 0; row < values.length; row++) values[row] = data[row * columnCount + column];
    return values;
  }

  toArray(): number[][] {
    const { data, rowCount, columnCount } = this;
    return Array.from({ length: rowCount }, (_, row) => {
      const values: number[] = [];
      for (let column = 0; column < columnCount; column++) values.push(data[row * columnCount + column]);
      return values;
    });
  }
}
