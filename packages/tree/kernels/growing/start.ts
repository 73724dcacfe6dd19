// Before a tree: turns the gradients into integers, and puts every row in the root.
import { uniformAt } from "@ml/core/kernels/hash";
import { Vector } from "@ml/core/kernels/vectorMath";
import { Tree } from "./tree";

export const MEASURED_ROWS: i32 = 4096;

/** A task totals one block of rows. The blocks are fixed, so the rounding does not depend on the threads. */
export function measureGradients(tree: Tree, task: i32): void {
  const gradients = tree.gradients;
  const weights = tree.weights;
  const end = min(tree.trainingCount, (task + 1) * MEASURED_ROWS);
  let total = f64x2.splat(0);
  let row = task * MEASURED_ROWS;
  do {
    const magnitudes = f64x2.abs(
      weights ? f64x2.mul(gradients[row], f64x2.splat(weights[row])) : gradients[row],
    );
    total = f64x2.add(total, magnitudes);
  } while (++row < end);
  tree.magnitudes[task] = total;
}

function quantise(tree: Tree, start: i32, end: i32): void {
  const gradients = tree.gradients;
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

/** A task starts one shard: its sampled rows go to the front in order, and its passengers to the back. */
export function startTree(tree: Tree, shard: i32): void {
  const start = <i32>((<i64>tree.rowCount * shard) / tree.shardCount);
  const end = <i32>((<i64>tree.rowCount * (shard + 1)) / tree.shardCount);
  const trainingEnd = max(start, min(end, tree.trainingCount));
  if (start < trainingEnd) quantise(tree, start, trainingEnd);

  const rows = tree.rows;
  let front = trainingEnd;
  for (let row = start; row < end; row++) rows[row] = row;
  if (tree.subsample < 1) {
    front = start;
    // One row is always taken, so that the sample is never empty.
    const sureRow = <i32>(tree.seed % <u32>tree.trainingCount);
    for (let row = start, back = trainingEnd - 1; row < trainingEnd; row++) {
      const isSampled = i32(uniformAt(tree.seed, row) < tree.subsample) | i32(row === sureRow);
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
