// Xᵀ · B from the rows of X, with no copy by columns. A shard of rows adds into sums of its own, and the
// shards' sums are then added up in order, so the result does not depend on the number of threads.
import { Span } from "../span";
import { Vector } from "../vectorMath";
import { CELLS_PER_TASK, SparseRows } from "./sparse";

@unmanaged
class ScatterJob {
  left: SparseRows;
  /** Row-major, with `width` columns. */
  right: Span<f64>;
  width: i32;
  /** So many of the matrix's own tasks make a shard. */
  share: i32;
  shardCount: i32;
  /** For each shard, a row-major product. */
  sums: Span<f64>;
  out: Span<f64>;
}

/** The module exports this, so that V8 can optimise it in the midst of the first long pass. */
export function scatterRow(job: ScatterJob, row: i32, sums: Span<f64>): void {
  const left = job.left;
  const width = job.width;
  const factors = job.right.from(row * width);
  if (width === 1) {
    left.addTo(sums, factors[0], row);
    return;
  }
  const columns = left.columns;
  const values = left.values;
  const end = left.rowStarts[row + 1];
  for (let cell = left.rowStarts[row]; cell < end; cell++) {
    const value = f64x2.splat(values[cell]);
    const target = sums.from(columns[cell] * width);
    if (width & 1) target[0] += values[cell] * factors[0];
    for (let place = width & 1; place < width; place += 2)
      target.setVector(place, Vector.line(target.vector(place), value, factors.vector(place)));
  }
}

export function scatterShard(job: ScatterJob, shard: i32): void {
  const length = job.left.columnCount * job.width;
  const sums = job.sums.from(shard * length);
  for (let place = 0; place < length; place++) sums[place] = 0;
  const end = job.left.firstRowOf((shard + 1) * job.share);
  for (let row = job.left.firstRowOf(shard * job.share); row < end; row++) scatterRow(job, row, sums);
}

/** A task is CELLS_PER_TASK numbers of the product. */
export function addShards(job: ScatterJob, task: i32): void {
  const length = job.left.columnCount * job.width;
  const end = min(length, (task + 1) * CELLS_PER_TASK);
  for (let place = task * CELLS_PER_TASK; place < end; place++) {
    let total = job.sums[place];
    for (let shard = 1; shard < job.shardCount; shard++) total += job.sums[shard * length + place];
    job.out[place] = total;
  }
}
