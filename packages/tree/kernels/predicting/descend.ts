// For trees whose paths differ widely in length. Many descents go down a level at a time, and each
// leaves the list when it reaches its leaf, so no work is wasted and their cache misses overlap.
import { Records, Span } from "@ml/core/kernels/span";
import { Batch } from "./batch";
import { Code, fillCodes, hasMissing, Node } from "./nodes";

@unmanaged
class DescentJob {
  nodes: Records<Node>;
  roots: Span<i32>;
  treeCount: i32;
  isCategory: Span<u8>;
  hasCategories: bool;
  /** Whether to give the leaves' numbers, and not the sum of their values. */
  givesLeaves: bool;
  /** The mixtures of classes. Null for regression. */
  shareStarts: Span<i32>;
  shareClasses: Span<i32>;
  shareValues: Span<f64>;
  batch: Batch;
  /** For each thread: the codes of one task's rows; and `room` each of where descents are, and which go on. */
  codes: Span<Code>;
  room: i32;
  places: Span<u32>;
  unfinished: Span<i32>;

  /** Takes descent i, on the row at `i * stride`, from `places[i]` to a leaf. */
  @inline descend(
    places: Span<Node>,
    unfinished: Span<i32>,
    count: i32,
    rows: Span<f64>,
    codes: Span<Code>,
    stride: i32,
    testsCodes: bool,
  ): void {
    for (let descent = 0; descent < count; descent++) unfinished[descent] = descent;
    let last = unfinished.from(count);
    do {
      let kept = unfinished;
      let next = unfinished;
      do {
        const descent = next[0];
        const node = places[descent].next(
          rows.from(descent * stride),
          codes.from(descent * stride),
          testsCodes,
        );
        places[descent] = node;
        kept[0] = descent;
        kept = kept.from(i32(node.left !== node));
        next = next.from(1);
      } while (next !== last);
      last = kept;
    } while (last !== unfinished);
  }

  @inline addLeaf(leaf: Node, tree: i32, sums: Span<f64>): void {
    if (this.givesLeaves) {
      sums[tree] = <f64>this.nodes.indexOf(leaf);
    } else if (this.shareStarts) {
      const mixture = <i32>leaf.value;
      for (let entry = this.shareStarts[mixture]; entry < this.shareStarts[mixture + 1]; entry++) {
        sums[this.shareClasses[entry]] += this.shareValues[entry];
      }
    } else {
      sums[0] += leaf.value;
    }
  }
}

function descendWithCodes(
  job: DescentJob,
  places: Span<Node>,
  unfinished: Span<i32>,
  count: i32,
  rows: Span<f64>,
  codes: Span<Code>,
  stride: i32,
): void {
  job.descend(places, unfinished, count, rows, codes, stride, true);
}

function descendNumbers(
  job: DescentJob,
  places: Span<Node>,
  unfinished: Span<i32>,
  count: i32,
  rows: Span<f64>,
  stride: i32,
): void {
  job.descend(places, unfinished, count, rows, job.codes, stride, false);
}

/** A task takes some of the batch's rows through every tree. One row goes down all the trees at once. */
export function descendTrees(job: DescentJob, task: i32, thread: i32): void {
  const batch = job.batch;
  const rows = batch.rowsOf(task);
  const rowCount = batch.rowCountOf(task);
  const sums = batch.clearedSumsOf(task);
  const codes = job.codes.from(thread * batch.rowsPerTask * batch.columnCount);
  const places = job.places.from(thread * job.room).as<Node>();
  const unfinished = job.unfinished.from(thread * job.room);
  const hasCodes = job.hasCategories || hasMissing(rows, rowCount * batch.columnCount);
  if (hasCodes) fillCodes(job.isCategory, batch.columnCount, rows, rowCount, codes);

  // A descent's number counts trees if there is one row, and otherwise rows.
  const treeStep = i32(rowCount === 1);
  const count = treeStep ? job.treeCount : rowCount;
  const stride = treeStep ? 0 : batch.columnCount;
  const sumStride = treeStep ? 0 : batch.outputCount;
  for (let tree = 0; tree < job.treeCount; tree += treeStep ? count : 1) {
    for (let descent = 0; descent < count; descent++)
      places[descent] = job.nodes.at(job.roots[tree + descent * treeStep]);
    if (hasCodes) descendWithCodes(job, places, unfinished, count, rows, codes, stride);
    else descendNumbers(job, places, unfinished, count, rows, stride);
    for (let descent = 0; descent < count; descent++) {
      job.addLeaf(places[descent], tree + descent * treeStep, sums.from(descent * sumStride));
    }
  }
}
