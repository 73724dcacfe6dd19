// Finds which side of a split each row is on, and sorts rows by it, sixteen at a time.
import { Span } from "@ml/core/kernels/span";

/** A split's test: each row's bin, and the set of bins that go right. */
export class Sides {
  /** 1 if the row goes right. */
  @inline static ofRow(row: i32, bins: Span<u8>, rightBins: Span<u32>): i32 {
    const bin = <i32>bins[row];
    return (rightBins[bin >> 5] >>> bin) & 1;
  }

  /** The bins of four rows, in the low bytes. */
  @inline static binsOfFour(rows: Span<i32>, bins: Span<u8>): v128 {
    const first = i32x4.splat(bins[rows[0]]);
    const second = v128.load8_lane(changetype<usize>(bins.from(rows[1])), first, 1);
    const third = v128.load8_lane(changetype<usize>(bins.from(rows[2])), second, 2);
    return v128.load8_lane(changetype<usize>(bins.from(rows[3])), third, 3);
  }

  /** A bit for each of sixteen rows that goes right. The set of bins is in two halves. */
  @inline static ofSixteen(rows: Span<i32>, bins: Span<u8>, lowSet: v128, highSet: v128): i32 {
    const a = Sides.binsOfFour(rows, bins);
    const b = Sides.binsOfFour(rows.from(4), bins);
    const c = Sides.binsOfFour(rows.from(8), bins);
    const d = Sides.binsOfFour(rows.from(12), bins);
    const all = i64x2.shuffle(i32x4.shuffle(a, b, 0, 4, 1, 5), i32x4.shuffle(c, d, 0, 4, 1, 5), 0, 2);
    // A swizzle looks up bytes, and gives 0 for a place outside the vector.
    const places = i8x16.shr_u(all, 3);
    const bytes = v128.or(
      i8x16.swizzle(lowSet, places),
      i8x16.swizzle(highSet, i8x16.sub(places, i8x16.splat(16))),
    );
    const bits = i8x16.swizzle(i32x4(0x08040201, 0x80402010, 0, 0), v128.and(all, i8x16.splat(7)));
    return i8x16.bitmask(i8x16.eq(v128.and(bytes, bits), bits));
  }

  /** Writes four rows to both sides, each with its own rows in front, and gives how many go right. */
  @inline static moveFour(
    four: v128,
    sides: i32,
    packings: Span<v128>,
    left: Span<i32>,
    right: Span<i32>,
  ): i32 {
    left.setVector(0, i8x16.swizzle(four, packings[~sides & 15]));
    right.setVector(0, i8x16.swizzle(four, packings[sides & 15]));
    return popcnt(sides & 15);
  }
}

/**
 * Puts the rows that go left first, keeping the order on both sides, and gives how many go right.
 * `packings` has, for each subset of four rows, the swizzle that moves it to the front.
 */
export function partitionRows(
  rows: Span<i32>,
  count: i32,
  spare: Span<i32>,
  bins: Span<u8>,
  rightBins: Span<u32>,
  packings: Span<v128>,
): i32 {
  const lowSet = rightBins.vector(0);
  const highSet = rightBins.vector(4);
  let left = rows;
  let right = spare;
  let next = rows;
  for (const last = rows.from(count & ~15); next !== last; next = next.from(16)) {
    const sides = Sides.ofSixteen(next, bins, lowSet, highSet);
    const a = Sides.moveFour(next.vector(0), sides, packings, left, right);
    const b = a + Sides.moveFour(next.vector(4), sides >> 4, packings, left.from(4 - a), right.from(a));
    const c = b + Sides.moveFour(next.vector(8), sides >> 8, packings, left.from(8 - b), right.from(b));
    const d = c + Sides.moveFour(next.vector(12), sides >> 12, packings, left.from(12 - c), right.from(c));
    left = left.from(16 - d);
    right = right.from(d);
  }
  // A row is written to both sides, and only one of them moves on: there is no branch to mispredict.
  for (const last = rows.from(count); next !== last; next = next.from(1)) {
    const row = next[0];
    const side = Sides.ofRow(row, bins, rightBins);
    left[0] = row;
    right[0] = row;
    left = left.from(1 - side);
    right = right.from(side);
  }
  left.copyFrom(spare, spare.distanceTo(right));
  return spare.distanceTo(right);
}
