import { countOf, describeValue } from "../messages.js";

/** 0, 1, …, count - 1. */
export function indexes(count: number): Int32Array {
  const all = new Int32Array(count);
  for (let index = 0; index < count; index++) all[index] = index;
  return all;
}

/** The items at the given places. */
export function gather(items: ArrayLike<number>, places: ArrayLike<number>): Float64Array {
  const picked = new Float64Array(places.length);
  for (let index = 0; index < places.length; index++) picked[index] = items[places[index]];
  return picked;
}

/** Below this many cells, a loop is quicker than making a view to copy from. */
const WIDE_ROW = 48;

/** Some rows of a row-major array, in the given order. If they ascend, `taken` may be the start of that same array. */
export function gatherRows(
  cells: Float64Array,
  width: number,
  rows: ArrayLike<number>,
  taken: Float64Array = new Float64Array(rows.length * width),
): Float64Array {
  if (width >= WIDE_ROW) {
    for (let place = 0; place < rows.length; place++)
      taken.set(cells.subarray(rows[place] * width, (rows[place] + 1) * width), place * width);
    return taken;
  }
  // Shuffled rows each miss the cache. Four at a time wait for memory together.
  let place = 0;
  for (; place + 4 <= rows.length; place += 4) {
    const first = rows[place] * width;
    const second = rows[place + 1] * width;
    const third = rows[place + 2] * width;
    const fourth = rows[place + 3] * width;
    for (let column = 0, to = place * width; column < width; column++, to++) {
      taken[to] = cells[first + column];
      taken[to + width] = cells[second + column];
      taken[to + 2 * width] = cells[third + column];
      taken[to + 3 * width] = cells[fourth + column];
    }
  }
  for (; place < rows.length; place++) {
    for (let column = 0; column < width; column++)
      taken[place * width + column] = cells[rows[place] * width + column];
  }
  return taken;
}

/** The least multiple of `unit` that is not below `count`. */
export function roundUp(count: number, unit: number): number {
  return unit * Math.ceil(count / unit);
}

export function checkRowIndexes(rows: ArrayLike<number>, rowCount: number): void {
  for (let place = 0; place < rows.length; place++) {
    const row = rows[place];
    if (!(Number.isInteger(row) && row >= 0 && row < rowCount)) {
      throw new RangeError(`There is no row ${describeValue(row)} among ${countOf(rowCount, "row")}.`);
    }
  }
}
