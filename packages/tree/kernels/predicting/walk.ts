// Walks trees without a branch on the data: eight trees go down a level at a time, side by side,
// so that the processor overlaps their loads, and a leaf leads back to itself.
import { Records, Span } from "@ml/core/kernels/span";
import { Batch, sumOfLanes } from "./batch";

/** Deeper groups are watched for an early finish; in shallower ones the check costs more than it saves. */
const UNWATCHED_DEPTH: i32 = 8;

/** How a cell tests in a set: 0 for a number, 1 for a missing value, and from 2 on for a category's levels. */
type Code = i32;

@unmanaged
class Node {
  /** A number above this goes right; no category does. In a leaf, its value. */
  threshold: f64;
  column: i32;
  /** A bit for each code that goes right. */
  rightCodes: Span<u32>;
  left: Node;
  right: Node;

  /** Indexing, and not choosing, leaves no branch, and makes V8 finish one lane's step before the next. */
  @inline child(goesRight: i32): Node {
    return changetype<Span<Node>>(changetype<usize>(this) + offsetof<Node>("left"))[goesRight];
  }

  @inline next(row: Span<f64>, codes: Span<Code>, testsCodes: bool): Node {
    const isAbove = i32(row[this.column] > this.threshold);
    if (!testsCodes) return this.child(isAbove);
    const code = codes[this.column];
    return this.child(isAbove | ((this.rightCodes[code >>> 5] >>> code) & 1));
  }

  @inline get value(): f64 {
    return this.threshold;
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
      node.threshold = job.value[index];
      node.left = node;
      node.right = node;
      node.rightCodes = job.missingSets;
      continue;
    }
    const isCategory = job.isCategory[column] !== 0;
    node.threshold = isCategory ? f64.POSITIVE_INFINITY : job.threshold[index];
    node.column = column;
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
  hasCategories: bool;
  /** For each thread, the codes of one task's rows. */
  codes: Span<Code>;

  /** Adds one group's leaves to the sums of some rows. */
  @inline walk(
    group: TreeGroup,
    rows: Span<f64>,
    allCodes: Span<Code>,
    sums: Span<f64>,
    rowCount: i32,
    testsCodes: bool,
  ): void {
    const nodes = this.nodes;
    const roots = group.roots;
    const depth = group.depth;
    for (let index = 0; index < rowCount; index++) {
      const row = rows.from(index * this.batch.columnCount);
      const codes = allCodes.from(index * this.batch.columnCount);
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
        a = a.next(row, codes, testsCodes);
        b = b.next(row, codes, testsCodes);
        c = c.next(row, codes, testsCodes);
        d = d.next(row, codes, testsCodes);
        e = e.next(row, codes, testsCodes);
        f = f.next(row, codes, testsCodes);
        g = g.next(row, codes, testsCodes);
        h = h.next(row, codes, testsCodes);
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
  rows: Span<f64>,
  allCodes: Span<Code>,
  sums: Span<f64>,
  rowCount: i32,
): void {
  job.walk(group, rows, allCodes, sums, rowCount, true);
}

function walkNumbers(
  job: WalkJob,
  group: TreeGroup,
  rows: Span<f64>,
  allCodes: Span<Code>,
  sums: Span<f64>,
  rowCount: i32,
): void {
  job.walk(group, rows, allCodes, sums, rowCount, false);
}

function isLeaf(node: Node): i32 {
  return i32(node.left === node);
}

/** Rows hold no infinity, so only a missing value makes x - x other than 0. */
function hasMissing(values: Span<f64>, count: i32): bool {
  let differences = f64x2.splat(values[count - 1] - values[count - 1]);
  for (let place = 0; place + 1 < count; place += 2) {
    differences = v128.or(differences, f64x2.sub(values.vector(place), values.vector(place)));
  }
  return v128.any_true(differences);
}

function fillCodes(
  isCategory: Span<u8>,
  columnCount: i32,
  rows: Span<f64>,
  rowCount: i32,
  codes: Span<Code>,
): void {
  for (let row = 0, place = 0; row < rowCount; row++) {
    for (let column = 0; column < columnCount; column++, place++) {
      const value = rows[place];
      const isMissing = i32(Number.isNaN(value));
      // An unseen level is -1, and so gets the code of a missing value.
      codes[place] = isCategory[column] && !isMissing ? <i32>value + 2 : isMissing;
    }
  }
}

/** A task sums the trees for some of the batch's rows. If all their cells are numbers, a shorter test will do. */
export function walkTrees(job: WalkJob, task: i32, thread: i32): void {
  const batch = job.batch;
  const rows = batch.rowsOf(task);
  const rowCount = batch.rowCountOf(task);
  const codes = job.codes.from(thread * batch.rowsPerTask * batch.columnCount);
  const sums = batch.clearedSumsOf(task);
  const hasCodes = job.hasCategories || hasMissing(rows, rowCount * batch.columnCount);
  if (hasCodes) fillCodes(job.isCategory, batch.columnCount, rows, rowCount, codes);
  for (let group = 0; group < job.groupCount; group++) {
    if (hasCodes) walkWithCodes(job, job.groups.at(group), rows, codes, sums, rowCount);
    else walkNumbers(job, job.groups.at(group), rows, codes, sums, rowCount);
  }
}
