// For trees whose paths differ widely in length. Many descents go down a level at a time, and each
// leaves the list when it reaches its leaf, so no work is wasted and their cache misses overlap.
import { Records, Span } from "@ml/core/kernels/span";
import { Batch } from "./batch";
import { Code, fillCodes, hasMissing, Node } from "./nodes";

/** Finished descents are cleared away only this often: until then a leaf leads back to itself. */
const STEPS_PER_SWEEP: i32 = 3;

/** Few enough that their cells stay in the nearest caches all the way down. */
const ROWS_AT_ONCE: i32 = 256;

/** One row on its way down one tree. */
@unmanaged
class Descent {
  node: Node;
  row: Span<f64>;
  codes: Span<Code>;
  number: i32;

  @inline begin(number: i32, root: Node, row: Span<f64>, codes: Span<Code>): void {
    this.node = root;
    this.row = row;
    this.codes = codes;
    this.number = number;
  }
}

@unmanaged
class DescentJob {
  nodes: Records<Node>;
  roots: Span<i32>;
  treeCount: i32;
  /** The steps before the first sweep: about the depth at which rows begin to finish. */
  firstSteps: i32;
  isCategory: Span<u8>;
  hasCategories: bool;
  /** Whether to give the leaves' numbers, and not the sum of their values. */
  givesLeaves: bool;
  /** The mixtures of classes. Null for regression. */
  shareStarts: Span<i32>;
  shareClasses: Span<i32>;
  shareValues: Span<f64>;
  batch: Batch;
  /** For each thread: the codes of one task's rows, and `room` each of descents and of the leaves that they reach. */
  codes: Span<Code>;
  room: i32;
  descents: Records<Descent>;
  leaves: Span<u32>;

  @inline addLeaf(leaf: Node, tree: i32, sums: Span<f64>): void {
    if (this.givesLeaves) {
      sums[tree] = <f64>this.nodes.indexOf(leaf);
    } else if (this.shareStarts) {
      // Adding 2⁵² leaves a whole number in the low bits, without the checks of a conversion.
      const mixture = <i32>reinterpret<i64>(leaf.value + 4503599627370496.0);
      if (mixture < this.batch.outputCount) {
        sums[mixture] += 1;
        return;
      }
      for (let entry = this.shareStarts[mixture]; entry < this.shareStarts[mixture + 1]; entry++) {
        sums[this.shareClasses[entry]] += this.shareValues[entry];
      }
    } else {
      sums[0] += leaf.value;
    }
  }
}

function stepWithCodes(descents: Records<Descent>, last: Records<Descent>): void {
  let next = descents;
  do {
    const descent = next.at(0);
    descent.node = descent.node.next(descent.row, descent.codes, true);
    next = next.from(1);
  } while (next !== last);
}

function stepNumbers(descents: Records<Descent>, last: Records<Descent>): void {
  let next = descents;
  do {
    const descent = next.at(0);
    descent.node = descent.node.next(descent.row, changetype<Span<Code>>(0), false);
    next = next.from(1);
  } while (next !== last);
}

/** Notes where each descent is, keeps those that are not at a leaf, and gives their end. */
function sweep(descents: Records<Descent>, last: Records<Descent>, leaves: Span<Node>): Records<Descent> {
  let kept = descents;
  let next = descents;
  do {
    const node = next.at(0).node;
    leaves[next.at(0).number] = node;
    v128.store(changetype<usize>(kept), v128.load(changetype<usize>(next)));
    kept = kept.from(i32(node.left !== node));
    next = next.from(1);
  } while (next !== last);
  return kept;
}

/** Takes the first `count` descents to their leaves. */
function descend(
  job: DescentJob,
  descents: Records<Descent>,
  count: i32,
  leaves: Span<Node>,
  hasCodes: bool,
): void {
  let last = descents.from(count);
  for (let steps = job.firstSteps; last !== descents; steps = STEPS_PER_SWEEP) {
    for (let step = 0; step < steps; step++) {
      if (hasCodes) stepWithCodes(descents, last);
      else stepNumbers(descents, last);
    }
    last = sweep(descents, last, leaves);
  }
}

/** A task takes some of the batch's rows through every tree, a tree at a time. One row goes down all the trees at once. */
export function descendTrees(job: DescentJob, task: i32, thread: i32): void {
  const batch = job.batch;
  const rows = batch.rowsOf(task);
  const rowCount = batch.rowCountOf(task);
  const width = batch.columnCount;
  const outputCount = batch.outputCount;
  const sums = batch.clearedSumsOf(task);
  const codes = job.codes.from(thread * batch.rowsPerTask * width);
  const descents = job.descents.from(thread * job.room);
  const leaves = job.leaves.from(thread * job.room).as<Node>();
  const hasCodes = job.hasCategories || hasMissing(rows, rowCount * width);
  if (hasCodes) fillCodes(job.isCategory, width, rows, rowCount, codes);

  if (rowCount === 1) {
    for (let tree = 0; tree < job.treeCount; tree++)
      descents.at(tree).begin(tree, job.nodes.at(job.roots[tree]), rows, codes);
    descend(job, descents, job.treeCount, leaves, hasCodes);
    for (let tree = 0; tree < job.treeCount; tree++) job.addLeaf(leaves[tree], tree, sums);
    return;
  }
  for (let tree = 0; tree < job.treeCount; tree++) {
    const root = job.nodes.at(job.roots[tree]);
    for (let first = 0; first < rowCount; first += ROWS_AT_ONCE) {
      const count = min(ROWS_AT_ONCE, rowCount - first);
      for (let number = 0, place = first * width; number < count; number++, place += width) {
        descents.at(number).begin(number, root, rows.from(place), codes.from(place));
      }
      descend(job, descents, count, leaves, hasCodes);
      for (let number = 0; number < count; number++)
        job.addLeaf(leaves[number], tree, sums.from((first + number) * outputCount));
    }
  }
}
