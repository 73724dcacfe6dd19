// Walks trees without a branch on the data: eight trees go down a level at a time, side by side,
// so that the processor overlaps their loads, and a leaf leads back to itself.
import { orderKey } from "@ml/core/kernels/order";
import { Records, Span } from "@ml/core/kernels/span";
import { Batch, sumOfLanes } from "./batch";

/** Deeper groups are watched for an early finish; in shallower ones the check costs more than it saves. */
const UNWATCHED_DEPTH: i32 = 8;

/** One value of a row, as nodes test it. */
@unmanaged
class Cell {
  /** The order key of a number. For a category or a missing value, the least key. */
  key: i64;
  /** 0 for a number, 1 for a missing value, and from 2 on for a category's levels. */
  code: u32;
}

@unmanaged
class Node {
  /** A key above this goes right. In a leaf, the bits of its value. */
  threshold: i64;
  /** Where the tested cell lies in its row, in bytes. */
  cellOffset: u32;
  /** A bit for each code that goes right. */
  rightCodes: Span<u32>;
  left: Node;
  right: Node;

  /** Indexing, and not choosing, leaves no branch, and makes V8 finish one lane's step before the next. */
  @inline child(goesRight: i32): Node {
    return changetype<Span<Node>>(changetype<usize>(this) + offsetof<Node>("left"))[goesRight];
  }

  @inline next(row: Records<Cell>, testsCodes: bool): Node {
    const cell = changetype<Cell>(changetype<usize>(row) + this.cellOffset);
    const keyGoesRight = i32(cell.key > this.threshold);
    if (!testsCodes) return this.child(keyGoesRight);
    return this.child(keyGoesRight | ((this.rightCodes[cell.code >>> 5] >>> cell.code) & 1));
  }

  @inline get value(): f64 {
    return reinterpret<f64>(this.threshold);
  }
}

/** Up to eight trees that add to the same output. Spare lanes hold a leaf of value 0. */
@unmanaged
class TreeGroup {
  /** Indexes into the nodes. */
  roots: Span<i32>;
  output: i32;
  depth: i32;
}

/** The arrays of src/format/trees.ts, and the nodes to make of them. */
@unmanaged
class LinkJob {
  nodeCount: i32;
  column: Span<i32>;
  left: Span<i32>;
  threshold: Span<f64>;
  value: Span<f64>;
  missingGoesRight: Span<u8>;
  isCategory: Span<u8>;
  codeSets: Span<u32>;
  /** The code sets of splits on numbers: with missing values going left, and right. */
  missingSets: Span<u32>;
  nodes: Records<Node>;
}

export function linkNodes(job: LinkJob): void {
  for (let index = 0; index < job.nodeCount; index++) {
    const node = job.nodes.at(index);
    const column = job.column[index];
    if (column < 0) {
      node.threshold = reinterpret<i64>(job.value[index]);
      node.left = node;
      node.right = node;
      node.rightCodes = job.missingSets;
      continue;
    }
    const isCategory = job.isCategory[column] !== 0;
    node.threshold = isCategory ? 0 : orderKey(job.threshold[index]);
    node.cellOffset = <u32>changetype<usize>(changetype<Records<Cell>>(0).at(column));
    node.left = job.nodes.at(job.left[index]);
    node.right = job.nodes.at(job.left[index] + 1);
    node.rightCodes = isCategory
      ? job.codeSets.from(<i32>job.threshold[index])
      : job.missingSets.from(job.missingGoesRight[index]);
  }
}

@unmanaged
class WalkJob {
  nodes: Records<Node>;
  groups: Records<TreeGroup>;
  groupCount: i32;
  isCategory: Span<u8>;
  batch: Batch;
  /** For each thread, the cells of one task's rows. */
  cells: Records<Cell>;

  /** Adds one group's leaves to the sums of some rows. */
  @inline walk(
    group: TreeGroup,
    cells: Records<Cell>,
    sums: Span<f64>,
    rowCount: i32,
    testsCodes: bool,
  ): void {
    const nodes = this.nodes;
    const roots = group.roots;
    const depth = group.depth;
    for (let index = 0; index < rowCount; index++) {
      const row = cells.from(index * this.batch.columnCount);
      let a = nodes.at(roots[0]);
      let b = nodes.at(roots[1]);
      let c = nodes.at(roots[2]);
      let d = nodes.at(roots[3]);
      let e = nodes.at(roots[4]);
      let f = nodes.at(roots[5]);
      let g = nodes.at(roots[6]);
      let h = nodes.at(roots[7]);
      let level = 0;
      do {
        a = a.next(row, testsCodes);
        b = b.next(row, testsCodes);
        c = c.next(row, testsCodes);
        d = d.next(row, testsCodes);
        e = e.next(row, testsCodes);
        f = f.next(row, testsCodes);
        g = g.next(row, testsCodes);
        h = h.next(row, testsCodes);
      } while (
        ++level < depth &&
        (level < UNWATCHED_DEPTH ||
          !(isLeaf(a) & isLeaf(b) & isLeaf(c) & isLeaf(d) & isLeaf(e) & isLeaf(f) & isLeaf(g) & isLeaf(h)))
      );
      const total = sumOfLanes(a.value, b.value, c.value, d.value, e.value, f.value, g.value, h.value);
      sums[index * this.batch.outputCount + group.output] += total;
    }
  }
}

// Each gets its own copy of the walk, with the choice of test compiled out.
function walkWithCodes(
  job: WalkJob,
  group: TreeGroup,
  cells: Records<Cell>,
  sums: Span<f64>,
  rowCount: i32,
): void {
  job.walk(group, cells, sums, rowCount, true);
}

function walkNumbers(
  job: WalkJob,
  group: TreeGroup,
  cells: Records<Cell>,
  sums: Span<f64>,
  rowCount: i32,
): void {
  job.walk(group, cells, sums, rowCount, false);
}

function isLeaf(node: Node): i32 {
  return i32(node.left === node);
}

/** Gives whether any cell has a code. If none has, a shorter test of each node will do. */
function fillCells(job: WalkJob, values: Span<f64>, cells: Records<Cell>, rowCount: i32): bool {
  let anyCode: u32 = 0;
  for (let row = 0, place = 0; row < rowCount; row++) {
    for (let column = 0; column < job.batch.columnCount; column++, place++) {
      const value = values[place];
      const cell = cells.at(place);
      // An unseen level is -1, and so gets the code of a missing value.
      if (Number.isNaN(value)) cell.code = 1;
      else cell.code = job.isCategory[column] ? <i32>value + 2 : 0;
      cell.key = cell.code === 0 ? orderKey(value) : i64.MIN_VALUE;
      anyCode |= cell.code;
    }
  }
  return anyCode !== 0;
}

/** A task sums the trees for some of the batch's rows. */
export function walkTrees(job: WalkJob, task: i32, thread: i32): void {
  const batch = job.batch;
  const rowCount = batch.rowCountOf(task);
  const cells = job.cells.from(thread * batch.rowsPerTask * batch.columnCount);
  const sums = batch.clearedSumsOf(task);
  const hasCodes = fillCells(job, batch.rowsOf(task), cells, rowCount);
  for (let group = 0; group < job.groupCount; group++) {
    if (hasCodes) walkWithCodes(job, job.groups.at(group), cells, sums, rowCount);
    else walkNumbers(job, job.groups.at(group), cells, sums, rowCount);
  }
}
