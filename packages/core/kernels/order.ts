import { Span } from "./span";

/** An integer that compares as the double does. It makes -0 equal to 0; NaN has no place in it. */
export function orderKey(value: f64): i64 {
  const bits = reinterpret<i64>(value + 0.0);
  return bits ^ ((bits >> 63) >>> 1);
}

export function valueOfKey(key: i64): f64 {
  return reinterpret<f64>(key ^ ((key >> 63) >>> 1));
}

/** The length of the `counts` that `radixSort` needs. */
export const RADIX_COUNTS: i32 = 256;

/** Sorts stably by the bytes from `firstByte` up. The result is in `keys` or in `spare`, whichever it returns. */
export function radixSort(
  keys: Span<i64>,
  spare: Span<i64>,
  counts: Span<i32>,
  length: i32,
  firstByte: i32,
): Span<i64> {
  let varying: i64 = 0;
  for (let index = 1; index < length; index++) varying |= keys[index] ^ keys[0];

  let from = keys;
  let to = spare;
  for (let byte = firstByte; byte < 8; byte++) {
    if (((varying >>> (8 * byte)) & 0xff) === 0) continue;
    const digits = from.as<u8>().from(byte);
    counts.clear(RADIX_COUNTS);
    for (let index = 0; index < length; index++) counts[digits[8 * index]] += 1;
    // The last byte holds the sign, so its upper half comes first.
    const signFlip = byte === 7 ? 0x80 : 0;
    for (let rank = 0, start = 0; rank < RADIX_COUNTS; rank++) {
      const count = counts[rank ^ signFlip];
      counts[rank ^ signFlip] = start;
      start += count;
    }
    for (let index = 0; index < length; index++) {
      const digit = digits[8 * index];
      const place = counts[digit];
      to[place] = from[index];
      counts[digit] = place + 1;
    }
    const emptied = from;
    from = to;
    to = emptied;
  }
  return from;
}

/** Shell's sort, with Knuth's gaps: for lists too short to repay a radix sort. */
export function shellSort(keys: Span<i64>, length: i32): void {
  let gap = 1;
  while (9 * gap < length) gap = 3 * gap + 1;
  for (; gap > 0; gap /= 3) {
    for (let index = gap; index < length; index++) {
      const key = keys[index];
      let place = index;
      for (; place >= gap && keys[place - gap] > key; place -= gap) keys[place] = keys[place - gap];
      keys[place] = key;
    }
  }
}
