// The steps of Prim's algorithm. Only each outside row's distance to the tree is kept.
import { blockSums } from "@ml/core/kernels/neighbors/distances";
import { Span } from "@ml/core/kernels/span";

export const TREE_BLOCK_ROWS: i32 = 64;
export const TREE_TASK_ROWS: i32 = 1024;

@unmanaged
class SpanningTree {
  metric: i32;
  width: i32;
  /** All the rows, one after another. */
  cells: Span<f64>;
  /** The row that joined the tree last. */
  newest: i32;

  /** The rows outside the tree fill this many slots. */
  outsideCount: i32;
  /** Their cells, in blocks that are stored column by column. */
  blocks: Span<f64>;
  /** By slot: the row, the nearest row in the tree, and the metric's sum of terms between them. */
  rows: Span<i32>;
  anchors: Span<i32>;
  gaps: Span<f64>;

  /** For each task, its slot of least gap. */
  nearestSlots: Span<i32>;
  /** The slot that `joinTree` empties. */
  joiningSlot: i32;
  /** A block's worth of numbers for each thread. */
  scratch: Span<f64>;

  @inline slotCells(slot: i32): Span<f64> {
    const place = slot % TREE_BLOCK_ROWS;
    return this.blocks.from((slot - place) * this.width + place);
  }
}

/** Brings a task's gaps up to date with the newest row, and finds the least. */
export function approachTree(job: SpanningTree, task: i32, thread: i32): void {
  const sums = job.scratch.from(thread * TREE_BLOCK_ROWS);
  const newest = job.newest;
  const end = min(job.outsideCount, (task + 1) * TREE_TASK_ROWS);
  let least: f64 = Infinity;
  let nearestSlot = 0;
  for (let first = task * TREE_TASK_ROWS; first < end; first += TREE_BLOCK_ROWS) {
    blockSums(
      job.metric,
      job.cells.from(newest * job.width),
      job.slotCells(first),
      TREE_BLOCK_ROWS,
      job.width,
      sums,
    );
    const gaps = job.gaps.from(first);
    const count = min(TREE_BLOCK_ROWS, end - first);
    let place = 0;
    do {
      // Most slots neither come nearer nor are the nearest so far, and are passed over four at a time.
      const low = gaps.vector(place);
      const high = gaps.vector(place + 2);
      const isNearer = v128.or(f64x2.lt(sums.vector(place), low), f64x2.lt(sums.vector(place + 2), high));
      if (v128.any_true(v128.or(isNearer, f64x2.lt(f64x2.pmin(low, high), f64x2.splat(least))))) {
        for (let at = place; at < min(count, place + 4); at++) {
          if (sums[at] < gaps[at]) {
            gaps[at] = sums[at];
            job.anchors[first + at] = newest;
          }
          if (gaps[at] < least) {
            least = gaps[at];
            nearestSlot = first + at;
          }
        }
      }
      place += 4;
    } while (place < count);
  }
  job.nearestSlots[task] = nearestSlot;
}

/** Takes a row into the tree, and fills its slot from the last one. */
export function joinTree(job: SpanningTree): void {
  const slot = job.joiningSlot;
  const last = job.outsideCount - 1;
  job.outsideCount = last;
  job.newest = job.rows[slot];
  job.rows[slot] = job.rows[last];
  job.anchors[slot] = job.anchors[last];
  job.gaps[slot] = job.gaps[last];
  const into = job.slotCells(slot);
  const from = job.slotCells(last);
  for (let cell = 0; cell < job.width * TREE_BLOCK_ROWS; cell += TREE_BLOCK_ROWS) into[cell] = from[cell];
}
