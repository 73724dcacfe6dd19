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
/** The queries that are compared with a panel at once. */
export const TILE_QUERIES: i32 = 4;
/** Keeps a·b − |b|²/2 within 32 bits. */
export const BALL_RADIUS: f64 = 32000;
/** Keeps a − b within 16 bits, for Manhattan distance. */
export const BOX_RADIUS: f64 = 16000;

@unmanaged
export class Grid {
  metric: i32;
  width: i32;
  centre: Span<f64>;
  scale: f64;

  /** A word holds two columns. */
  @inline get wordCount(): i32 {
    return (this.width + 1) >> 1;
  }

  @inline get panelLength(): i32 {
    return PANEL_ROWS * (1 + this.wordCount);
  }

  /** Writes a row's words `stride` apart, and gives its squared length on the grid (0 for Manhattan). */
  snap(row: Span<f64>, words: Span<i32>, stride: i32): i32 {
    const squaredLength = this.snapShrunk(row, 1, words, stride);
    if (this.metric === MANHATTAN) return 0;
    if (squaredLength > BALL_RADIUS * BALL_RADIUS) {
      this.snapShrunk(row, BALL_RADIUS / sqrt(squaredLength), words, stride);
    }
    let total = i32x4.splat(0);
    for (let word = 0; word < this.wordCount; word++) {
      const pair = i32x4.splat(words[word * stride]);
      total = i32x4.add(total, i32x4.dot_i16x8_s(pair, pair));
    }
    return i32x4.extract_lane(total, 0);
  }

  /** Gives the squared length of the row in the box, before it is shrunk and rounded. */
  private snapShrunk(row: Span<f64>, shrink: f64, words: Span<i32>, stride: i32): f64 {
    const width = this.width;
    const centre = this.centre;
    const scale = f64x2.splat(this.scale);
    const edge = f64x2.splat(this.metric === MANHATTAN ? BOX_RADIUS : BALL_RADIUS);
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

  /**
   * Every row within `distance` of a query scores above this. A score is q·x − |x|²/2, which is
   * (|q|² − |q − x|²) / 2; for Manhattan it is −Σ|q − x|.
   */
  threshold(squaredLength: i32, distance: f64): i32 {
    const width = <f64>this.width;
    if (this.metric === MANHATTAN) return <i32>max(<f64>i32.MIN_VALUE, -(distance * this.scale + width + 2));
    const reach = (this.metric === COSINE ? sqrt(2 * distance) : distance) * this.scale + sqrt(width) + 1;
    return <i32>max(<f64>i32.MIN_VALUE, (<f64>squaredLength - reach * reach) / 2 - 2);
  }
}

/** Four queries, laid out to be compared with panels. */
@unmanaged
export class Tile {
  /** Word w of query q is at `TILE_QUERIES * w + q`. */
  words: Span<i32>;
  thresholds: Span<i32>;
  /** Those of the last panel found: `PANEL_ROWS` for each query. */
  scores: Span<i32>;

  /** A bit for each row of the last panel found, set if it scored above this query's threshold. */
  @inline passedRows(query: i32): i32 {
    const threshold = Tile.splat(this.thresholds, query);
    const scores = this.scores.from(PANEL_ROWS * query);
    const low = i32x4.bitmask(i32x4.gt_s(scores.vector(0), threshold));
    return low | (i32x4.bitmask(i32x4.gt_s(scores.vector(4), threshold)) << 4);
  }

  @inline private static splat(words: Span<i32>, index: i32): v128 {
    return v128.load32_splat(changetype<usize>(words.from(index)));
  }

  /** A sum that saturates is still a lower bound. */
  @inline private static add(isAbsolute: bool, sums: v128, query: v128, rows: v128): v128 {
    return isAbsolute
      ? i16x8.add_sat_u(sums, i16x8.abs(i16x8.sub(query, rows)))
      : i32x4.add(sums, i32x4.dot_i16x8_s(query, rows));
  }

  /** Stores a query's scores, and marks the lanes in which one is above its threshold. */
  @inline private static finish(
    isAbsolute: bool,
    low: v128,
    high: v128,
    query: i32,
    thresholds: Span<i32>,
    scores: Span<i32>,
  ): v128 {
    const lowScores = isAbsolute ? i32x4.neg(i32x4.extadd_pairwise_i16x8_u(low)) : low;
    const highScores = isAbsolute ? i32x4.neg(i32x4.extadd_pairwise_i16x8_u(high)) : high;
    scores.setVector(PANEL_ROWS * query, lowScores);
    scores.setVector(PANEL_ROWS * query + 4, highScores);
    return i32x4.gt_s(i32x4.max_s(lowScores, highScores), Tile.splat(thresholds, query));
  }

  /** The first panel from `start` on in which a row scores above a query's threshold, or else `end`. */
  @inline findPanel(isAbsolute: bool, start: Span<i32>, end: Span<i32>, wordCount: i32): Span<i32> {
    const firstWords = this.words;
    const endWords = firstWords.from(TILE_QUERIES * wordCount);
    const thresholds = this.thresholds;
    const scores = this.scores;
    let panel = start;
    do {
      let low0 = panel.vector(0);
      let high0 = panel.vector(4);
      let low1 = low0;
      let high1 = high0;
      let low2 = low0;
      let high2 = high0;
      let low3 = low0;
      let high3 = high0;
      let rows = panel.from(PANEL_ROWS);
      let words = firstWords;
      do {
        const lowRows = rows.vector(0);
        const highRows = rows.vector(4);
        let query = Tile.splat(words, 0);
        low0 = Tile.add(isAbsolute, low0, query, lowRows);
        high0 = Tile.add(isAbsolute, high0, query, highRows);
        query = Tile.splat(words, 1);
        low1 = Tile.add(isAbsolute, low1, query, lowRows);
        high1 = Tile.add(isAbsolute, high1, query, highRows);
        query = Tile.splat(words, 2);
        low2 = Tile.add(isAbsolute, low2, query, lowRows);
        high2 = Tile.add(isAbsolute, high2, query, highRows);
        query = Tile.splat(words, 3);
        low3 = Tile.add(isAbsolute, low3, query, lowRows);
        high3 = Tile.add(isAbsolute, high3, query, highRows);
        rows = rows.from(PANEL_ROWS);
        words = words.from(TILE_QUERIES);
      } while (words !== endWords);
      let hits = Tile.finish(isAbsolute, low0, high0, 0, thresholds, scores);
      hits = v128.or(hits, Tile.finish(isAbsolute, low1, high1, 1, thresholds, scores));
      hits = v128.or(hits, Tile.finish(isAbsolute, low2, high2, 2, thresholds, scores));
      hits = v128.or(hits, Tile.finish(isAbsolute, low3, high3, 3, thresholds, scores));
      if (v128.any_true(hits)) break;
      panel = rows;
    } while (panel !== end);
    return panel;
  }
}

export function findPanelByProducts(tile: Tile, start: Span<i32>, end: Span<i32>, wordCount: i32): Span<i32> {
  return tile.findPanel(false, start, end, wordCount);
}

export function findPanelByDifferences(
  tile: Tile,
  start: Span<i32>,
  end: Span<i32>,
  wordCount: i32,
): Span<i32> {
  return tile.findPanel(true, start, end, wordCount);
}
