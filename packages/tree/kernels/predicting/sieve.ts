// Passes 128 rows through a small tree at once, with one bit for each row. A set of rows is then a
// vector, and a split is two bitwise operations, whatever it tests.
import { Records, Span } from "@ml/core/kernels/span";
import { rankValues } from "../binning/rank";
import { Batch, LANES, sumOfLanes } from "./batch";
import { numberLeaves } from "./leafNumbers";

/** Row r is bit r / 16 of byte r % 16 in a set. */
export const TILE_ROWS: i32 = 128;
/** A leaf's number is a byte. */
export const MAX_LEAVES: i32 = 256;
/** The vectors that a thread needs besides the tests: each leaf's rows, each lane's leaf numbers, and ranks. */
export const SIEVE_SCRATCH: i32 = MAX_LEAVES + (LANES * TILE_ROWS) / 16 + TILE_ROWS / 4;

/**
 * A column that some split tests, and its stretch of the tests' row sets. For numbers, set i is the
 * rows above the i lowest cuts; for a category, it is those of level i. The last is the missing rows.
 */
@unmanaged
class TestedColumn {
  column: i32;
  /** Null for a category. */
  cuts: Span<f64>;
  firstSet: i32;
  setCount: i32;
}

/** The rows of either set go from a leaf to a new one. Split i of a tree makes its leaf i + 1. */
@unmanaged
class SieveSplit {
  leaf: i32;
  set: i32;
  otherSet: i32;
}

@unmanaged
class SieveTree {
  splits: Records<SieveSplit>;
  splitCount: i32;
  values: Span<f64>;
}

@unmanaged
class SieveJob {
  columns: Records<TestedColumn>;
  columnCount: i32;
  /** After the columns' sets come unions of them, for splits on categories: union i is of `unionParts[unionStarts[i]..]`. */
  firstUnion: i32;
  unionCount: i32;
  unionStarts: Span<i32>;
  unionParts: Span<i32>;
  /** LANES for each group. Group g adds to output g % outputCount. */
  trees: Records<SieveTree>;
  groupCount: i32;
  batch: Batch;
  /** For each thread: the tests' sets, and SIEVE_SCRATCH more. */
  scratch: Span<v128>;
}

function fillColumnSets(
  tested: TestedColumn,
  values: Span<f64>,
  stride: i32,
  rowCount: i32,
  sets: Span<v128>,
  ranks: Span<i32>,
): void {
  const missing = tested.setCount - 1;
  if (tested.cuts) {
    rankValues(tested.cuts, missing - 1, missing, values, stride, rowCount, ranks);
  } else {
    for (let row = 0; row < rowCount; row++)
      ranks[row] = values[row * stride] >= 0 ? <i32>values[row * stride] : missing;
  }
  sets.clear(tested.setCount);
  for (let row = 0; row < rowCount; row++) {
    const byte = sets
      .from(ranks[row])
      .as<u8>()
      .from(row & 15);
    byte[0] |= <u8>((<i32>1) << (row >> 4));
  }
  if (!tested.cuts) return;
  let above = i64x2.splat(0);
  for (let rank = missing - 1; rank > 0; rank--) {
    above = v128.or(above, sets[rank]);
    sets[rank] = above;
  }
}

function fillUnions(job: SieveJob, sets: Span<v128>): void {
  const parts = job.unionParts;
  for (let union = 0, part = 0; union < job.unionCount; union++) {
    let rows = i64x2.splat(0);
    for (const end = job.unionStarts[union + 1]; part < end; part++) rows = v128.or(rows, sets[parts[part]]);
    sets[job.firstUnion + union] = rows;
  }
}

/** Leaves each leaf's rows in `leaves`, and empty sets after them up to a multiple of eight. */
function sieve(tree: SieveTree, sets: Span<v128>, leaves: Span<v128>): void {
  const splits = tree.splits;
  const splitCount = tree.splitCount;
  for (let leaf = splitCount + 1; (leaf & 7) !== 0; leaf++) leaves[leaf] = i64x2.splat(0);
  leaves[0] = i64x2.splat(-1);
  let split = splits;
  let newLeaf = leaves;
  for (const last = leaves.from(splitCount); newLeaf !== last; split = split.from(1)) {
    const leaf = leaves.from(split.at(0).leaf);
    const rows = leaf[0];
    const movedRows = v128.and(rows, v128.or(sets[split.at(0).set], sets[split.at(0).otherSet]));
    newLeaf = newLeaf.from(1);
    leaf[0] = v128.xor(rows, movedRows);
    newLeaf[0] = movedRows;
  }
}

function addLeaves(
  trees: Records<SieveTree>,
  leafNumbers: Span<u8>,
  sums: Span<f64>,
  stride: i32,
  rowCount: i32,
): void {
  const a = trees.at(0).values;
  const b = trees.at(1).values;
  const c = trees.at(2).values;
  const d = trees.at(3).values;
  const e = trees.at(4).values;
  const f = trees.at(5).values;
  const g = trees.at(6).values;
  const h = trees.at(7).values;
  let leaf = leafNumbers;
  let sum = sums;
  const last = leafNumbers.from(rowCount);
  do {
    sum[0] += sumOfLanes(
      a[leaf[0]],
      b[leaf[TILE_ROWS]],
      c[leaf[2 * TILE_ROWS]],
      d[leaf[3 * TILE_ROWS]],
      e[leaf[4 * TILE_ROWS]],
      f[leaf[5 * TILE_ROWS]],
      g[leaf[6 * TILE_ROWS]],
      h[leaf[7 * TILE_ROWS]],
    );
    leaf = leaf.from(1);
    sum = sum.from(stride);
  } while (leaf !== last);
}

/** A task sums the trees for TILE_ROWS of the batch's rows. */
export function sieveTrees(job: SieveJob, task: i32, thread: i32): void {
  const batch = job.batch;
  const rowCount = batch.rowCountOf(task);
  const setCount = job.firstUnion + job.unionCount;
  const sets = job.scratch.from(thread * (setCount + SIEVE_SCRATCH));
  const leaves = sets.from(setCount);
  const leafNumbers = leaves.from(MAX_LEAVES).as<u8>();
  const ranks = leafNumbers.from(LANES * TILE_ROWS).as<i32>();

  for (let index = 0; index < job.columnCount; index++) {
    const tested = job.columns.at(index);
    const values = batch.rowsOf(task).from(tested.column);
    fillColumnSets(tested, values, batch.columnCount, rowCount, sets.from(tested.firstSet), ranks);
  }
  fillUnions(job, sets);

  const sums = batch.clearedSumsOf(task);
  for (let group = 0; group < job.groupCount; group++) {
    const trees = job.trees.from(group * LANES);
    for (let lane = 0; lane < LANES; lane++) {
      sieve(trees.at(lane), sets, leaves);
      numberLeaves(leaves, trees.at(lane).splitCount + 1, leafNumbers.from(lane * TILE_ROWS).as<v128>());
    }
    addLeaves(trees, leafNumbers, sums.from(group % batch.outputCount), batch.outputCount, rowCount);
  }
}
