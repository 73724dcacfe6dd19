// Picks rows from any container, into a new container of the same kind.
import { Matrix, type NdArrayLike, type Table } from "@ml/core";
import { describeValue, gatherRows, isNdArray, isSparse, ndarrayCell } from "@ml/core/authoring";

/** Some of a container's rows. It is the container's own type, except that a tuple becomes an array. */
export type RowsOf<Rows> = Rows extends readonly unknown[]
  ? Rows[number][] extends Rows
    ? Rows
    : Rows[number][]
  : Rows;

type Store = { [index: number]: unknown; readonly length: number };

const isList = (value: unknown): value is Store => Array.isArray(value) || ArrayBuffer.isView(value);

const isTable = (value: unknown): value is Table => typeof (value as Table | null)?.columnType === "function";

function emptyLike(store: unknown, length: number): Store {
  return ArrayBuffer.isView(store)
    ? new (store.constructor as new (length: number) => Store)(length)
    : new Array(length);
}

function withAccessors(cells: Store): object {
  return {
    length: cells.length,
    get: (index: number) => cells[index],
    set(index: number, value: unknown) {
      cells[index] = value;
    },
  };
}

/** The cells of some rows of an ndarray, one row after another. */
function takeCells(array: NdArrayLike, rows: Int32Array, width: number): Store {
  const [rowStride, columnStride = 0] = array.stride;
  const { data, offset } = array;
  const isRowMajor = rowStride === width && (width === 1 || columnStride === 1);
  if (isRowMajor && data instanceof Float64Array && offset + array.shape[0] * width <= data.length)
    return gatherRows(data.subarray(offset), width, rows);
  const list = isList(data) ? data : undefined;
  const cells = emptyLike(data, rows.length * width);
  for (let row = 0, place = 0; row < rows.length; row++) {
    for (let column = 0, distance = rows[row] * rowStride; column < width; column++, distance += columnStride)
      cells[place++] = list === undefined ? ndarrayCell(array, distance) : list[offset + distance];
  }
  return cells;
}

function takeFromNdArray(array: NdArrayLike, rows: Int32Array): NdArrayLike {
  const width = array.shape[1] ?? 1;
  const cells = takeCells(array, rows, width);
  if (array instanceof Matrix) return new Matrix(cells as Float64Array, [rows.length, width], array.schema);
  // An ndarray's methods are on its prototype, so this needs neither the library nor its `new Function`.
  return Object.assign(Object.create(Object.getPrototypeOf(array)), array, {
    data: isList(array.data) ? cells : withAccessors(cells),
    shape: [rows.length, width].slice(0, array.shape.length),
    stride: [width, 1].slice(0, array.shape.length),
    offset: 0,
  });
}

export function countRows(X: unknown): number {
  if (isList(X)) return X.length;
  if (isTable(X) || isSparse(X)) return X.rowCount;
  if (!isNdArray(X)) {
    throw new TypeError(
      `X must be an array of rows, a Table, a Matrix or an ndarray; got ${describeValue(X)}.`,
    );
  }
  if (X.shape.length === 1 || X.shape.length === 2) return X.shape[0];
  throw new TypeError(`X must have one or two dimensions; its shape is [${X.shape}].`);
}

/** Rows that are arrays or records are shared with the source, and not copied. */
export function takeRows<Rows>(source: Rows, rows: Int32Array): RowsOf<Rows> {
  if (isTable(source) || isSparse(source)) return source.take(rows) as RowsOf<Rows>;
  if (isNdArray(source)) return takeFromNdArray(source, rows) as RowsOf<Rows>;
  const taken = emptyLike(source, rows.length);
  for (let row = 0; row < rows.length; row++) taken[row] = (source as Store)[rows[row]];
  return taken as RowsOf<Rows>;
}
