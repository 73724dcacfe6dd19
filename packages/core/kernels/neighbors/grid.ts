// A coarse copy of the rows in 16-bit integers, on which one instruction does eight multiplications.
//
// A row is centred, scaled, pulled into a box and a ball, and rounded. Projecting on a convex set moves
// no two points further apart, and rounding changes each difference by at most 1. So, for any two rows,
//
//     distance on the grid ≤ scale × true distance + (√width, or width for Manhattan),
//
// and a row that is too far on the grid is certainly too far. Integer sums add no error of their own.
import { Span } from "../span";
import { COSINE, MANHATTAN } from "./distances";

/** The rows in a panel. It holds a word for each (its score's start), then one for each and each pair of columns. */
export const PANEL_ROWS: i32 = 8;
/** Keeps scores within 32 bits. */
export const BALL_RADIUS: f64 = 32000;
/** Keeps the sum or difference of two cells within 16 bits. */
export const BOX_RADIUS: f64 = 16000;
/** Keeps the sum of a very wide row's cells within 30 bits. */
const GREATEST_SUM: f64 = 5e8;
const SIGN_BITS: i32 = 0x80008000;

@unmanaged
export class Grid {
  metric: i32;
  width: i32;
  centre: Span<f64>;
  scale: f64;

  /** A word holds two columns, and words come in pairs. */
  @inline get wordCount(): i32 {
    return 2 * ((this.width + 3) >> 2);
  }

  @inline get panelLength(): i32 {
    return PANEL_ROWS * (1 + this.wordCount);
  }

  /** Writes a row's words `stride` apart, and gives its own term of the metric's identity (see `tile.ts`). */
  snap(row: Span<f64>, words: Span<i32>, stride: i32): i32 {
    words[(this.wordCount - 1) * stride] = 0;
    const squaredLength = this.snapShrunk(row, 1, words, stride);
    if (this.metric === MANHATTAN) return 2 * this.sumAndUnsign(words, stride);
    if (squaredLength > BALL_RADIUS * BALL_RADIUS) {
      this.snapShrunk(row, BALL_RADIUS / sqrt(squaredLength), words, stride);
    }
    let total = i32x4.splat(0);
    for (let word = 0; word < this.wordCount; word += 2) {
      const pair = i16x8.add(i32x4.splat(words[word * stride]), i32x4.splat(words[(word + 1) * stride]));
      total = i32x4.add(total, i32x4.dot_i16x8_s(pair, pair));
    }
    return i32x4.extract_lane(total, 0);
  }

  /** Gives the sum of a row's cells, and then adds 2¹⁵ to each. */
  private sumAndUnsign(words: Span<i32>, stride: i32): i32 {
    let sum = 0;
    for (let word = 0; word < this.wordCount; word++) {
      const pair = words[word * stride];
      sum += <i32>(<i16>pair) + (pair >> 16);
      words[word * stride] = pair ^ SIGN_BITS;
    }
    return sum;
  }

  /** Gives the squared length of the row in the box, before it is shrunk and rounded. */
  private snapShrunk(row: Span<f64>, shrink: f64, words: Span<i32>, stride: i32): f64 {
    const width = this.width;
    const centre = this.centre;
    const scale = f64x2.splat(this.scale);
    const edge = f64x2.splat(min(BOX_RADIUS, GREATEST_SUM / <f64>width));
    // Adding 1.5 × 2⁵² rounds to a whole number, and leaves it in the low bits.
    const rounder = f64x2.splat(6755399441055744);
    let squares = f64x2.splat(0);
    let column = 0;
    do {
      let pair = f64x2.mul(f64x2.sub(row.vector(column), centre.vector(column)), scale);
      if (column + 1 === width) pair = f64x2.replace_lane(pair, 1, 0);
      pair = f64x2.pmin(f64x2.pmax(pair, f64x2.neg(edge)), edge);
      squares = f64x2.add(squares, f64x2.mul(pair, pair));
      const rounded = f64x2.add(f64x2.mul(pair, f64x2.splat(shrink)), rounder);
      words[(column >> 1) * stride] =
        i16x8.extract_lane_u(rounded, 0) | (i32x4.extract_lane(rounded, 2) << 16);
      column += 2;
    } while (column < width);
    return f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1);
  }

  /** Puts a row in its place among the panels. */
  store(row: Span<f64>, panels: Span<i32>, place: i32): void {
    const lane = panels.from((place / PANEL_ROWS) * this.panelLength + (place % PANEL_ROWS));
    lane[0] = -(this.snap(row, lane.from(PANEL_ROWS), PANEL_ROWS) >> 1);
  }

  /** No row with this score is nearer to the query. `ownTerm` is what `snap` gave for the query. */
  leastDistance(ownTerm: i32, score: i32): f64 {
    const width = <f64>this.width;
    if (this.metric === MANHATTAN) return max<f64>(0, -(<f64>(score + ownTerm / 2)) - width - 2) / this.scale;
    const onGrid = sqrt(max<f64>(0, <f64>ownTerm - 2 * <f64>score));
    const length = max<f64>(0, onGrid - sqrt(width) - 1) / this.scale;
    return this.metric === COSINE ? (length * length) / 2 : length;
  }

  /** Every row within `distance` of a query scores above this. `ownTerm` is what `snap` gave for the query. */
  threshold(ownTerm: i32, distance: f64): i32 {
    const width = <f64>this.width;
    if (this.metric === MANHATTAN)
      return <i32>max(<f64>i32.MIN_VALUE, -(distance * this.scale + width + 2 + <f64>(ownTerm / 2)));
    const reach = (this.metric === COSINE ? sqrt(2 * distance) : distance) * this.scale + sqrt(width) + 1;
    return <i32>max(<f64>i32.MIN_VALUE, (<f64>ownTerm - reach * reach) / 2 - 2);
  }
}
