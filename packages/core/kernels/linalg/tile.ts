// The heart of every dense product, after Goto and van de Geijn (2008). Operands are first packed
// into panels: TILE lines of a matrix, interleaved, so that step k of a product reads TILE adjacent numbers.
import { Span } from "../span";

/** A tile of 4 × 4 sums takes 8 vector registers, and its operands 6: all that V8 has. */
export const TILE: i32 = 4;
/** The panels of so many lines stay in the second-level cache while the other operand's panels pass by. */
export const STRIPE: i32 = 8 * TILE;

export function addToFour(row: Span<f64>, low: v128, high: v128): void {
  row.setVector(0, f64x2.add(row.vector(0), low));
  row.setVector(2, f64x2.add(row.vector(2), high));
}

/** out[i][j] += Σₖ left[k][i] · right[k][j], for i and j below TILE, and k below `depth`, which is at least 1. */
export function addTile(left: Span<f64>, right: Span<f64>, depth: i32, out: Span<f64>, stride: i32): void {
  let low0 = f64x2.splat(0);
  let high0 = low0;
  let low1 = low0;
  let high1 = low0;
  let low2 = low0;
  let high2 = low0;
  let low3 = low0;
  let high3 = low0;
  const end = left.from(TILE * depth);
  do {
    const low = right.vector(0);
    const high = right.vector(2);
    // The compiler folds no offset into this kind of load, so they are given in bytes.
    const factors = changetype<usize>(left);
    const factor0 = v128.load64_splat(factors, 0);
    low0 = f64x2.add(low0, f64x2.mul(factor0, low));
    high0 = f64x2.add(high0, f64x2.mul(factor0, high));
    const factor1 = v128.load64_splat(factors, 8);
    low1 = f64x2.add(low1, f64x2.mul(factor1, low));
    high1 = f64x2.add(high1, f64x2.mul(factor1, high));
    const factor2 = v128.load64_splat(factors, 16);
    low2 = f64x2.add(low2, f64x2.mul(factor2, low));
    high2 = f64x2.add(high2, f64x2.mul(factor2, high));
    const factor3 = v128.load64_splat(factors, 24);
    low3 = f64x2.add(low3, f64x2.mul(factor3, low));
    high3 = f64x2.add(high3, f64x2.mul(factor3, high));
    left = left.from(TILE);
    right = right.from(TILE);
  } while (left !== end);
  addToFour(out, low0, high0);
  addToFour(out.from(stride), low1, high1);
  addToFour(out.from(2 * stride), low2, high2);
  addToFour(out.from(3 * stride), low3, high3);
}

/**
 * panel[k][i] = factor · source[i · lineStride + k · depthStride], for `lineCount` lines. If they
 * are fewer than TILE, the last is repeated, and its extra products are for the caller to ignore.
 */
export function packPanel(
  source: Span<f64>,
  lineCount: i32,
  lineStride: i32,
  depth: i32,
  depthStride: i32,
  factor: f64,
  panel: Span<f64>,
): void {
  if (lineStride === 1 && lineCount >= TILE) {
    packAdjacentLines(source, depth, depthStride, factor, panel);
    return;
  }
  const second = min(1, lineCount - 1) * lineStride;
  const third = min(2, lineCount - 1) * lineStride;
  const fourth = min(3, lineCount - 1) * lineStride;
  const factors = f64x2.splat(factor);
  const end = panel.from(TILE * depth);
  do {
    panel.setVector(0, f64x2.mul(factors, f64x2(source[0], source[second])));
    panel.setVector(2, f64x2.mul(factors, f64x2(source[third], source[fourth])));
    source = source.from(depthStride);
    panel = panel.from(TILE);
  } while (panel !== end);
}

function packAdjacentLines(
  source: Span<f64>,
  depth: i32,
  depthStride: i32,
  factor: f64,
  panel: Span<f64>,
): void {
  const factors = f64x2.splat(factor);
  const end = panel.from(TILE * depth);
  do {
    panel.setVector(0, f64x2.mul(factors, source.vector(0)));
    panel.setVector(2, f64x2.mul(factors, source.vector(2)));
    source = source.from(depthStride);
    panel = panel.from(TILE);
  } while (panel !== end);
}
