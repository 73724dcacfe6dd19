import type { NdArrayLike } from "./matrix.js";
import type { NumberArray } from "./storedColumn.js";

/** Whether this is a typed array of numbers, whose cells need no check but for infinity. */
export function isNumberArray(data: unknown): data is NumberArray {
  return ArrayBuffer.isView(data) && typeof (data as Float64Array)[0] !== "bigint";
}

/** The cell `distance` places from an ndarray's first, in any kind of store: indexed, or with `get`. */
export function ndarrayCell({ data, offset }: NdArrayLike, distance: number): unknown {
  const store = data as ArrayLike<unknown> & { get?(index: number): unknown };
  return store.get ? store.get(offset + distance) : store[offset + distance];
}
