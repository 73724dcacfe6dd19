// The loops through which every number enters the library. Each copies cells for as long as they are finite
// numbers, and gives where it stopped. Only a finite number gives 0 when taken from itself. They hold no call,
// so V8 boxes no number; and they take four cells a turn, because V8 looks the arrays up again on every turn.
import type { NumberArray } from "./storedColumn.js";

/** Copies `cells[start..end]` to the same places after `into[offset]`. */
export function copyCells(
  cells: ArrayLike<unknown>,
  start: number,
  end: number,
  into: Float64Array,
  offset: number,
): number {
  let column = start;
  for (; column + 3 < end; column += 4) {
    const a = cells[column];
    const b = cells[column + 1];
    const c = cells[column + 2];
    const d = cells[column + 3];
    if (typeof a !== "number" || typeof b !== "number" || typeof c !== "number" || typeof d !== "number")
      break;
    const total = a + b + (c + d);
    if (total - total !== 0) break;
    const place = offset + column;
    into[place] = a;
    into[place + 1] = b;
    into[place + 2] = c;
    into[place + 3] = d;
  }
  for (; column < end; column++) {
    const cell = cells[column];
    if (typeof cell !== "number" || cell - cell !== 0) break;
    into[offset + column] = cell;
  }
  return column;
}

/** Evenly spaced places in an array. */
export interface Run<Items> {
  readonly data: Items;
  readonly first: number;
  readonly step: number;
}

/** Copies the items from `start` up to `end` of one run to the same items of another. */
export function copyRun(
  source: Run<NumberArray>,
  target: Run<Float64Array>,
  start: number,
  end: number,
): number {
  const data = source.data;
  const into = target.data;
  // Known to be integers, these need no checks inside the loop.
  const step = source.step | 0;
  const intoStep = target.step | 0;
  let item = start | 0;
  let from = source.first + start * step;
  let place = target.first + start * intoStep;
  for (const last = (end - 3) | 0; item < last; item += 4) {
    const a = data[from];
    const b = data[from + step];
    const c = data[from + step + step];
    const d = data[from + step + step + step];
    const total = a + b + (c + d);
    if (total - total !== 0) break;
    into[place] = a;
    into[place + intoStep] = b;
    into[place + intoStep + intoStep] = c;
    into[place + intoStep + intoStep + intoStep] = d;
    from += 4 * step;
    place += 4 * intoStep;
  }
  for (; item < end; item++, from += step, place += intoStep) {
    const value = data[from];
    if (value - value !== 0) break;
    into[place] = value;
  }
  return item;
}
