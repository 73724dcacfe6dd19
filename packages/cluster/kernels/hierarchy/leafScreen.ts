// Rules out most of a leaf in 32 bits. Rounding the cells changes a distance d from x by at most about
// 2⁻²³ |x|, and (d + e)² ≤ (1 + t) d² + (1 + 1/t) e² for any t, here 1/1000. Summing adds a relative error.
import { Centroids, LEAF_SIZE } from "./centroids";

const RELATIVE_MARGIN: f64 = 1.002;
const MARGIN_PER_COLUMN: f64 = 1.2e-7;
const MARGIN_PER_SQUARED_LENGTH: f64 = 3e-11;
const UNDERFLOW: f64 = 1e-32;

function addSquare(sums: v128, value: v128, cells: v128): v128 {
  const gaps = f32x4.sub(value, cells);
  return f32x4.add(sums, f32x4.mul(gaps, gaps));
}

/** A bit for each of four squared distances that is at most `base + limit × inverse size`. */
function within(squares: v128, base: v128, limit: v128, inverses: v128): i32 {
  return i32x4.bitmask(f32x4.le(squares, f32x4.add(base, f32x4.mul(limit, inverses))));
}

/** A bit for each slot of a leaf whose merge with the cluster in `ownSlot` may cost at most `cost`. */
export function screenLeaf(centroids: Centroids, ownSlot: i32, leaf: i32, cost: f64): i32 {
  let coordinate = centroids.leaf(ownSlot / LEAF_SIZE).from(ownSlot % LEAF_SIZE);
  let cells = centroids.leaf(leaf);
  const end = centroids.leaf(leaf + 1);
  let sums0 = f32x4.splat(0);
  let sums4 = sums0;
  let sums8 = sums0;
  let sums12 = sums0;
  let sums16 = sums0;
  let sums20 = sums0;
  let sums24 = sums0;
  let sums28 = sums0;
  do {
    const value = v128.load32_splat(changetype<usize>(coordinate));
    sums0 = addSquare(sums0, value, cells.vector(0));
    sums4 = addSquare(sums4, value, cells.vector(4));
    sums8 = addSquare(sums8, value, cells.vector(8));
    sums12 = addSquare(sums12, value, cells.vector(12));
    // This exit is never taken. Without it V8 loads all the cells first, and runs out of registers.
    if (cells === end) break;
    sums16 = addSquare(sums16, value, cells.vector(16));
    sums20 = addSquare(sums20, value, cells.vector(20));
    sums24 = addSquare(sums24, value, cells.vector(24));
    sums28 = addSquare(sums28, value, cells.vector(28));
    coordinate = coordinate.from(LEAF_SIZE);
    cells = cells.from(LEAF_SIZE);
  } while (cells !== end);

  const widened = cost * (RELATIVE_MARGIN + MARGIN_PER_COLUMN * <f64>centroids.width);
  const margin = MARGIN_PER_SQUARED_LENGTH * centroids.squaredLengths[ownSlot] + UNDERFLOW;
  const limit = f32x4.splat(<f32>widened);
  const base = f32x4.splat(<f32>(widened * <f64>centroids.inverseSizes[ownSlot] + margin));
  const inverses = centroids.inverseSizes.from(leaf * LEAF_SIZE);
  return (
    within(sums0, base, limit, inverses.vector(0)) |
    (within(sums4, base, limit, inverses.vector(4)) << 4) |
    (within(sums8, base, limit, inverses.vector(8)) << 8) |
    (within(sums12, base, limit, inverses.vector(12)) << 12) |
    (within(sums16, base, limit, inverses.vector(16)) << 16) |
    (within(sums20, base, limit, inverses.vector(20)) << 20) |
    (within(sums24, base, limit, inverses.vector(24)) << 24) |
    (within(sums28, base, limit, inverses.vector(28)) << 28)
  );
}
