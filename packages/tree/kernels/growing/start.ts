// Before a tree: turns the gradients into integers, and puts every row in the root.
import { uniformAt } from "@ml/core/kernels/hash";
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";
import { Tree } from "./tree";

export const MEASURED_ROWS: i32 = 4096;
/** Sums stay below 2⁵¹, where the kernels can convert them, with room for each row's rounding. */
const SUM_BITS: i32 = 49;

/** A task totals one block of rows. The blocks are fixed, so the rounding does not depend on the threads. */
export function measureGradients(tree: Tree, task: i32): void {
  const gradients = tree.grown.gradients;
  const weights = tree.weights;
  const end = min(tree.trainingCount, (task + 1) * MEASURED_ROWS);
  // Two totals take turns, so that no addition waits for the one before.
  let total = f64x2.splat(0);
  let other = total;
  let row = task * MEASURED_ROWS;
  do {
    const magnitudes = f64x2.abs(
      weights ? f64x2.mul(gradients[row], f64x2.splat(weights[row])) : gradients[row],
    );
    const grown = f64x2.add(other, magnitudes);
    other = total;
    total = grown;
  } while (++row < end);
  tree.magnitudes[task] = f64x2.add(total, other);
}

/** The greatest power of two that goes 2 ** bits times into the total. */
function unitFor(total: f64, bits: i32): f64 {
  // The factor moves the steps between units away from round totals, where rounding would decide.
  const exponent = reinterpret<i64>(max(1e-100, 1.07 * total)) >> 52;
  return reinterpret<f64>((exponent - bits) << 52);
}

/** Sets the finest units in which the measured gradients cannot overflow. */
export function chooseUnits(tree: Tree): void {
  let totals = f64x2.splat(0);
  for (let block = 0; block < tree.blockCount; block++) totals = f64x2.add(totals, tree.magnitudes[block]);
  tree.gradientUnit = unitFor(f64x2.extract_lane(totals, 0), SUM_BITS);
  tree.hessianUnit = unitFor(f64x2.extract_lane(totals, 1), min(SUM_BITS, 62 - tree.countBits));
}

function quantise(tree: Tree, start: i32, end: i32): void {
  const gradients = tree.grown.gradients;
  const weights = tree.weights;
  const scales = f64x2(1 / tree.gradientUnit, 1 / tree.hessianUnit);
  // A hessian of at least one unit keeps every division defined.
  const least = f64x2(f64.NEGATIVE_INFINITY, 1);
  const countBits = tree.countBits;
  let row = start;
  do {
    let scaled = f64x2.mul(gradients[row], scales);
    let count = i64x2.splat(1);
    if (weights) {
      // Rounding before weighing makes a whole weight exactly equal to repeating the row.
      const weight = weights[row];
      if (weight === floor(weight)) scaled = f64x2.pmax(f64x2.nearest(scaled), least);
      scaled = f64x2.mul(scaled, f64x2.splat(weight));
      count = Vector.toIntegers(f64x2.splat(tree.counts[row]));
    }
    const integers = Vector.toIntegers(f64x2.pmax(scaled, least));
    gradients[row] = i64x2.shuffle(integers, v128.or(i64x2.shl(integers, countBits), count), 0, 3);
  } while (++row < end);
}

function listRows(rows: Span<i32>, start: i32, end: i32): void {
  let row = start;
  for (let four = i32x4.add(i32x4.splat(start), i32x4(0, 1, 2, 3)); row + 4 <= end; row += 4) {
    rows.setVector(row, four);
    four = i32x4.add(four, i32x4.splat(4));
  }
  for (; row < end; row++) rows[row] = row;
}

/** A task starts one shard: its sampled rows go to the front in order, and its passengers to the back. */
export function startShard(tree: Tree, shard: i32): void {
  const start = <i32>((<i64>tree.rowCount * shard) / tree.shardCount);
  const end = <i32>((<i64>tree.rowCount * (shard + 1)) / tree.shardCount);
  const trainingEnd = max(start, min(end, tree.trainingCount));
  if (start < trainingEnd) quantise(tree, start, trainingEnd);

  const rows = tree.rows;
  let front = trainingEnd;
  listRows(rows, start, end);
  if (tree.subsample < 1) {
    front = start;
    // One row is always taken, so that the sample is never empty.
    const sureRow = <i32>(tree.grown.seed % <u32>tree.trainingCount);
    for (let row = start, back = trainingEnd - 1; row < trainingEnd; row++) {
      const isSampled = i32(uniformAt(tree.grown.seed, row) < tree.subsample) | i32(row === sureRow);
      rows[select<i32>(front, back, isSampled)] = row;
      front += isSampled;
      back -= 1 - isSampled;
    }
  }
  const root = tree.rangeOf(0, shard);
  root.start = start;
  root.end = front;
  root.passengerStart = front;
  root.passengerEnd = end;
}
