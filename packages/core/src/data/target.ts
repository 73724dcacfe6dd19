// Where y and the weights enter the library.
import { countOf, describeValue } from "../messages.js";
import { badCell } from "./cells.js";
import { isNdArray, type NdArrayLike } from "./matrix.js";
import { ndarrayCell } from "./ndarrayCells.js";
import { isArrayRow } from "./objectReaders.js";
import { compareLabels, isLabel, isMissing, type Label } from "./schema.js";
import type { Column } from "./table.js";

/** One value for each row: an array, a typed array, a one-dimensional ndarray, or a table's column. */
export type Target<Value extends Label = Label> =
  ArrayLike<Value | null | undefined> | (NdArrayLike & { get(index: number): Value });

/** A number for each row: a regression's y, or weights. */
export type NumericTarget = Target<number> | Column;

/** The distinct labels in sorted order, and each row's place among them. */
export interface Classes<Value extends Label> {
  /** The distinct labels, sorted. */
  readonly classes: readonly Value[];
  /** Each row's index into `classes`. */
  readonly codes: Int32Array;
}

/** The cells of a one-dimensional input. `name` is what errors call it. */
export function readVector(values: unknown, name: string, rowCount?: number): ArrayLike<unknown> {
  const isVector = isNdArray(values) && (values.shape.length === 1 || values.shape.slice(1).join() === "1");
  if (!isVector && !isArrayRow(values)) {
    throw new TypeError(
      `${name} must be an array, a typed array or a one-dimensional ndarray; got ${describeValue(values)}.`,
    );
  }
  const length = isVector ? values.shape[0] : (values as ArrayLike<unknown>).length;
  if (rowCount !== undefined && length !== rowCount) {
    throw new RangeError(`${name} has ${countOf(length, "value")} for ${countOf(rowCount, "row")}.`);
  }
  if (!isVector) return values as ArrayLike<unknown>;
  const cells = new Array<unknown>(length);
  for (let row = 0; row < length; row++) cells[row] = ndarrayCell(values, row * values.stride[0]);
  return cells;
}

function badValue(cell: unknown, row: number, name: string, expected: string): TypeError {
  return isMissing(cell)
    ? new TypeError(`Row ${row}: ${name} is missing.`)
    : badCell(cell, row, name, expected);
}

/** A copy of a vector of finite numbers. */
export function readNumbers(values: NumericTarget, name: string, rowCount?: number): Float64Array {
  const cells = readVector(values, name, rowCount);
  const numbers = new Float64Array(cells.length);
  for (let row = 0; row < numbers.length; row++) {
    const cell = cells[row];
    if (!Number.isFinite(cell)) throw badValue(cell, row, name, "a finite number");
    numbers[row] = cell as number;
  }
  return numbers;
}

/** A typed array of up to 64 bytes is quick to make. */
const SMALL_LABELS = 64;

const isSmallLabel = (cell: unknown): cell is number =>
  typeof cell === "number" && (cell & (SMALL_LABELS - 1)) === cell;

/** Codes the rows from `start` on for as long as `smallCodes` knows their labels, and gives where it stopped. */
function copySmallCodes(
  cells: ArrayLike<unknown>,
  start: number,
  smallCodes: Int8Array,
  codes: Int32Array,
): number {
  let row = start;
  for (; row < codes.length; row++) {
    const cell = cells[row];
    if (!isSmallLabel(cell) || smallCodes[cell | 0] < 0) break;
    codes[row] = smallCodes[cell | 0];
  }
  return row;
}

/** Checks a list of labels, and numbers them in sorted order. */
export function readClasses<Value extends Label>(
  values: Target<Value>,
  name: string,
  rowCount?: number,
): Classes<Value> {
  const cells = readVector(values, name, rowCount);
  const arrival = new Map<unknown, number>();
  const codes = new Int32Array(cells.length);
  // Small whole numbers are the commonest labels, and a look-up in a Map would box each one.
  const smallCodes = new Int8Array(SMALL_LABELS).fill(-1);
  for (let row = 0; row < codes.length; row++) {
    row = copySmallCodes(cells, row, smallCodes, codes);
    if (row === codes.length) break;
    const cell = cells[row];
    // Labels often come sorted.
    let code = row > 0 && cell === cells[row - 1] ? codes[row - 1] : arrival.get(cell);
    if (code === undefined) {
      if (isMissing(cell) || !isLabel(cell))
        throw badValue(cell, row, name, "a finite number, text or a boolean");
      code = arrival.size;
      arrival.set(cell, code);
      if (isSmallLabel(cell) && code < 128) smallCodes[cell | 0] = code;
    }
    codes[row] = code;
  }
  const classes = ([...arrival.keys()] as Value[]).sort(compareLabels);
  const ranks = new Int32Array(classes.length);
  for (const [rank, label] of classes.entries()) ranks[arrival.get(label) as number] = rank;
  if (ranks.some((rank, code) => rank !== code))
    for (let row = 0; row < codes.length; row++) codes[row] = ranks[codes[row]];
  return { classes: Object.freeze(classes), codes };
}

/** A copy of the weights, if there are any. None is negative, and one at least is positive. */
export function readWeights(weights: NumericTarget | undefined, rowCount: number): Float64Array | undefined {
  if (weights === undefined) return undefined;
  const values = readNumbers(weights, "weights", rowCount);
  let total = 0;
  for (let row = 0; row < rowCount; row++) {
    if (values[row] < 0) throw badCell(values[row], row, "weights", "a number of at least 0");
    total += values[row];
  }
  if (total === 0) throw new RangeError("All the weights are 0.");
  if (total > 1e100) throw new RangeError(`The weights add up to ${total}, and the limit is 1e100.`);
  return values;
}
