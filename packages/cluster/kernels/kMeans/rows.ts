// Every decision is made in 64 bits. A 32-bit copy only rules centres out, by a bound that allows for its rounding:
//
//     |x − c|² ≥ floor(x) + floor(c) − 2 x·c,   where floor(x) = (1 − slack) |x|².
import { Span } from "@ml/core/kernels/span";

export const TASK_ROWS: i32 = 512;
/** More than all that can be lost to underflow in 32 bits. */
export const UNDERFLOW: f32 = 1e-32;
/** Beyond this squared length, 32-bit products could overflow. */
export const GREATEST_SQUARE: f64 = 1e30;

/** The relative error of a 32-bit dot product of this length, with that of its operands: (2 width + 16) / 2²⁴. */
export function slackOf(width: i32): f32 {
  return <f32>(width + 8) / <f32>(1 << 23);
}

export function floorOf(squaredLength: f64, width: i32): f32 {
  if (squaredLength < GREATEST_SQUARE) return <f32>squaredLength * (1 - slackOf(width)) - UNDERFLOW;
  return -Infinity;
}

/** The length of a 32-bit row, which zeros pad to whole vectors. */
export function paddedWidth(width: i32): i32 {
  return (width + 3) & ~3;
}

/** Writes a point in 32 bits, and gives its squared length. */
export function narrow(point: Span<f64>, width: i32, singles: Span<f32>): f64 {
  let squares = f64x2.splat(0);
  let column = 0;
  for (; column + 4 <= width; column += 4) {
    const low = point.vector(column);
    const high = point.vector(column + 2);
    squares = f64x2.add(squares, f64x2.add(f64x2.mul(low, low), f64x2.mul(high, high)));
    singles.setVector(
      column,
      i64x2.shuffle(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2),
    );
  }
  let total = f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1);
  for (; column < width; column++) {
    total += point[column] * point[column];
    singles[column] = <f32>point[column];
  }
  return total;
}

@unmanaged
export class Rows {
  count: i32;
  width: i32;
  cells: Span<f64>;
  weights: Span<f64>;
  singles: Span<f32>;
  floors: Span<f32>;

  @inline point(row: i32): Span<f64> {
    return this.cells.from(row * this.width);
  }

  @inline single(row: i32): Span<f32> {
    return this.singles.from(row * paddedWidth(this.width));
  }

  @inline endOf(task: i32): i32 {
    return min(this.count, (task + 1) * TASK_ROWS);
  }
}

export function prepareRows(rows: Rows, task: i32): void {
  const width = rows.width;
  const end = rows.endOf(task);
  for (let row = task * TASK_ROWS; row < end; row++) {
    rows.floors[row] = floorOf(narrow(rows.point(row), width, rows.single(row)), width);
  }
}
