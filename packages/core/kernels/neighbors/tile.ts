// The scan's inner loop: three queries against the eight rows of a panel, with all the sums in registers.
//
// Products are taken by Winograd's identity (1968), which trades half the multiplications for additions.
// With a query's columns in two halves a and b, and a row's in c and d,
//
//     |query − row|² = |a + b|² + |c + d|² − 2 (a + d)·(b + c).
//
// A row's score is (a + d)·(b + c) − |c + d|² / 2. One instruction gives the positive part of a difference, so
// Manhattan distance is taken as 2 Σ(query − row)⁺ + Σ row − Σ query, and the score is −2 Σ(query − row)⁺ − Σ row.
import { Span } from "../span";
import { PANEL_ROWS } from "./grid";

export const TILE_QUERIES: i32 = 3;

/** Three queries, laid out to be compared with panels. */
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

  /** Adds four columns' terms for four rows. A Manhattan sum that saturates is still a lower bound. */
  @inline private static add(isAbsolute: bool, sums: v128, a: v128, b: v128, c: v128, d: v128): v128 {
    if (!isAbsolute) return i32x4.add(sums, i32x4.dot_i16x8_s(i16x8.add(a, d), i16x8.add(b, c)));
    return i16x8.add_sat_u(i16x8.add_sat_u(sums, i16x8.sub_sat_u(a, c)), i16x8.sub_sat_u(b, d));
  }

  /** Takes from each word twice the sum of two halves of another. */
  @inline private static lessTwice(starts: v128, halves: v128): v128 {
    return i32x4.sub(starts, i32x4.shl(i32x4.extadd_pairwise_i16x8_u(halves), 1));
  }

  /** Stores a query's scores, and marks the lanes in which one is above its threshold. */
  @inline private static finish(
    isAbsolute: bool,
    panel: Span<i32>,
    low: v128,
    high: v128,
    query: i32,
    thresholds: Span<i32>,
    scores: Span<i32>,
  ): v128 {
    const lowScores = isAbsolute ? Tile.lessTwice(panel.vector(0), low) : low;
    const highScores = isAbsolute ? Tile.lessTwice(panel.vector(4), high) : high;
    scores.setVector(PANEL_ROWS * query, lowScores);
    scores.setVector(PANEL_ROWS * query + 4, highScores);
    return i32x4.gt_s(i32x4.max_s(lowScores, highScores), Tile.splat(thresholds, query));
  }

  /**
   * The first panel from `start` on in which a row scores above a query's threshold, or else `end`.
   * If `isSingle`, only the first query counts.
   */
  @inline findPanel(
    isAbsolute: bool,
    isSingle: bool,
    start: Span<i32>,
    end: Span<i32>,
    wordCount: i32,
  ): Span<i32> {
    const firstWords = this.words;
    const endWords = firstWords.from(TILE_QUERIES * wordCount);
    const thresholds = this.thresholds;
    const scores = this.scores;
    let panel = start;
    do {
      let low0 = isAbsolute ? i32x4.splat(0) : panel.vector(0);
      let high0 = isAbsolute ? low0 : panel.vector(4);
      let low1 = low0;
      let high1 = high0;
      let low2 = low0;
      let high2 = high0;
      let rows = panel.from(PANEL_ROWS);
      let words = firstWords;
      do {
        const lowC = rows.vector(0);
        const highC = rows.vector(4);
        const lowD = rows.vector(PANEL_ROWS);
        const highD = rows.vector(PANEL_ROWS + 4);
        // Offsets in bytes, in the instruction itself, save an addition for each load.
        let a = v128.load32_splat(changetype<usize>(words), 0);
        let b = v128.load32_splat(changetype<usize>(words), 12);
        low0 = Tile.add(isAbsolute, low0, a, b, lowC, lowD);
        high0 = Tile.add(isAbsolute, high0, a, b, highC, highD);
        if (!isSingle) {
          // These exits are never taken. Without them V8 loads all the queries first, and runs out of registers.
          if (words === endWords) break;
          a = v128.load32_splat(changetype<usize>(words), 4);
          b = v128.load32_splat(changetype<usize>(words), 16);
          low1 = Tile.add(isAbsolute, low1, a, b, lowC, lowD);
          high1 = Tile.add(isAbsolute, high1, a, b, highC, highD);
          if (rows === endWords) break;
          a = v128.load32_splat(changetype<usize>(words), 8);
          b = v128.load32_splat(changetype<usize>(words), 20);
          low2 = Tile.add(isAbsolute, low2, a, b, lowC, lowD);
          high2 = Tile.add(isAbsolute, high2, a, b, highC, highD);
        }
        rows = rows.from(2 * PANEL_ROWS);
        words = words.from(2 * TILE_QUERIES);
      } while (words !== endWords);
      let hits = Tile.finish(isAbsolute, panel, low0, high0, 0, thresholds, scores);
      if (!isSingle) {
        hits = v128.or(hits, Tile.finish(isAbsolute, panel, low1, high1, 1, thresholds, scores));
        hits = v128.or(hits, Tile.finish(isAbsolute, panel, low2, high2, 2, thresholds, scores));
      }
      if (v128.any_true(hits)) break;
      panel = rows;
    } while (panel !== end);
    return panel;
  }
}

// The same loop, compiled for each metric and for three queries or one.

export function findPanelByProducts(tile: Tile, start: Span<i32>, end: Span<i32>, wordCount: i32): Span<i32> {
  return tile.findPanel(false, false, start, end, wordCount);
}

export function findPanelByDifferences(
  tile: Tile,
  start: Span<i32>,
  end: Span<i32>,
  wordCount: i32,
): Span<i32> {
  return tile.findPanel(true, false, start, end, wordCount);
}

export function findOneByProducts(tile: Tile, start: Span<i32>, end: Span<i32>, wordCount: i32): Span<i32> {
  return tile.findPanel(false, true, start, end, wordCount);
}

export function findOneByDifferences(
  tile: Tile,
  start: Span<i32>,
  end: Span<i32>,
  wordCount: i32,
): Span<i32> {
  return tile.findPanel(true, true, start, end, wordCount);
}
