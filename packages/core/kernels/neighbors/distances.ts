// Distances in 64 bits, from differences, so that an offset costs no precision. Every function adds a
// pair's terms in column order, so all give the same bits as a plain loop.
import { Span } from "../span";

export const EUCLIDEAN: i32 = 0;
export const MANHATTAN: i32 = 1;
/** Rows have length 1, so 1 − cos θ = |a − b|² / 2. Their last column is 1 for a row that had no direction. */
export const COSINE: i32 = 2;

/** `blockSums` works on this many rows at once, and so reads and writes up to 7 places too many. */
export const BLOCK_STEP: i32 = 8;

/** A sum of squares below this may have lost terms to underflow. */
const LEAST_SAFE_SUM: f64 = 1e-280;
/** 2⁶⁰⁰. Scaling by it is exact, and brings any square back into range. */
const RESCUE_SCALE: f64 = 4.149515568880993e180;
/** Covers the rounding between a sum and its distance. */
const SLACK: f64 = 1.000000001;

export class Terms {
  /** Adds the absolute or squared differences to the sums, lane by lane. */
  @inline static add(isAbsolute: bool, sums: v128, differences: v128): v128 {
    return f64x2.add(sums, isAbsolute ? f64x2.abs(differences) : f64x2.mul(differences, differences));
  }

  @inline static sumBlock(
    isAbsolute: bool,
    point: Span<f64>,
    block: Span<f64>,
    rowCount: i32,
    width: i32,
    sums: Span<f64>,
  ): void {
    const end = point.from(width);
    for (let row = 0; row < rowCount; row += BLOCK_STEP) {
      let sums0 = f64x2.splat(0);
      let sums2 = sums0;
      let sums4 = sums0;
      let sums6 = sums0;
      let cells = block.from(row);
      let coordinate = point;
      do {
        const value = v128.load64_splat(changetype<usize>(coordinate));
        sums0 = Terms.add(isAbsolute, sums0, f64x2.sub(value, cells.vector(0)));
        sums2 = Terms.add(isAbsolute, sums2, f64x2.sub(value, cells.vector(2)));
        sums4 = Terms.add(isAbsolute, sums4, f64x2.sub(value, cells.vector(4)));
        sums6 = Terms.add(isAbsolute, sums6, f64x2.sub(value, cells.vector(6)));
        cells = cells.from(rowCount);
        coordinate = coordinate.from(1);
      } while (coordinate !== end);
      const into = sums.from(row);
      into.setVector(0, sums0);
      into.setVector(2, sums2);
      into.setVector(4, sums4);
      into.setVector(6, sums6);
    }
  }
}

/** Σ (point − row)² for each row of a block, which is stored column by column. */
export function squaredSums(
  point: Span<f64>,
  block: Span<f64>,
  rowCount: i32,
  width: i32,
  sums: Span<f64>,
): void {
  Terms.sumBlock(false, point, block, rowCount, width, sums);
}

function absoluteSums(point: Span<f64>, block: Span<f64>, rowCount: i32, width: i32, sums: Span<f64>): void {
  Terms.sumBlock(true, point, block, rowCount, width, sums);
}

/** The metric's sum of terms from a point to each row of a block, which is stored column by column. */
export function blockSums(
  metric: i32,
  point: Span<f64>,
  block: Span<f64>,
  rowCount: i32,
  width: i32,
  sums: Span<f64>,
): void {
  if (metric === MANHATTAN) absoluteSums(point, block, rowCount, width, sums);
  else squaredSums(point, block, rowCount, width, sums);
}

/** The metric's sum of terms for one pair. The cells of `other` are `stride` apart. */
export function pairSum(
  metric: i32,
  point: Span<f64>,
  other: Span<f64>,
  stride: i32,
  width: i32,
  scale: f64,
): f64 {
  let sum: f64 = 0;
  for (let column = 0; column < width; column++) {
    const difference = (point[column] - other[column * stride]) * scale;
    sum += metric === MANHATTAN ? abs(difference) : difference * difference;
  }
  return sum;
}

/** The distance of a pair, given its sum of terms. */
export function distanceOf(
  metric: i32,
  sum: f64,
  point: Span<f64>,
  other: Span<f64>,
  stride: i32,
  width: i32,
): f64 {
  if (metric === MANHATTAN) return sum;
  if (metric === COSINE) return point[width - 1] === other[(width - 1) * stride] ? min(2.0, sum / 2) : 1;
  if (sum >= LEAST_SAFE_SUM && sum < Infinity) return sqrt(sum);
  const scale = sum < LEAST_SAFE_SUM ? RESCUE_SCALE : 1 / RESCUE_SCALE;
  return sqrt(pairSum(metric, point, other, stride, width, scale)) / scale;
}

/** No pair within `distance` has a greater sum of terms than this. */
export function greatestSum(metric: i32, distance: f64): f64 {
  if (metric === MANHATTAN) return distance;
  return max(LEAST_SAFE_SUM, SLACK * distance * (metric === COSINE ? 2 : distance));
}
