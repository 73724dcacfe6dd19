// Which rows a tree learns from, and how they are divided as it grows.
import { Span } from "@ml/core/kernels/span";
import { entryOf, MISSING_RANK, rowOf } from "./entries";
import { CartJob, CartNode, Grower } from "./job";

/** The place in a stratum that lies this share of the way through its weight. */
function drawPlace(job: CartJob, start: i32, end: i32, share: f64): i32 {
  if (!job.runningWeights) return start + <i32>(share * <f64>(end - start));
  const weight = share * job.runningWeights[end - 1];
  let place = start;
  for (let rest = end - start; rest > 1; rest -= rest >> 1) {
    place += (rest >> 1) & -i32(job.runningWeights[place + (rest >> 1) - 1] <= weight);
  }
  return place;
}

/** Draws the tree's sample, puts it in `rows` and in each column's list, and gives its number of distinct rows. */
export function sampleRows(grower: Grower): i32 {
  const job = grower.job;
  const rowCount = job.columns.rowCount;
  const timesDrawn = grower.entries.as<i32>();
  for (let row = 0; row < rowCount; row++) timesDrawn[row] = i32(job.strataCount === 0);
  for (let stratum = 0, start = 0; stratum < job.strataCount; start = job.strataEnds[stratum++]) {
    for (let draw = 0; draw < job.drawsPerStratum; draw++) {
      const row = job.strataRows[drawPlace(job, start, job.strataEnds[stratum], grower.random())];
      timesDrawn[row] += 1;
    }
  }

  const isSampled = grower.output.isSampled;
  let sampleCount = 0;
  for (let row = 0; row < rowCount; row++) {
    grower.moments[row] = f64x2(<f64>timesDrawn[row] * job.weights[row], 0);
    isSampled[row] = u8(timesDrawn[row] > 0);
    grower.rows[sampleCount] = row;
    sampleCount += <i32>isSampled[row];
  }
  for (let column = 0; column < job.columns.columnCount && grower.lists; column++) {
    const order = job.columns.orders.from(column * rowCount);
    const ranks = job.columns.ranks.from(column * rowCount);
    let list = grower.lists.from(column * rowCount);
    for (let place = 0; place < rowCount; place++) {
      const row = order[place];
      list[0] = entryOf(ranks[row], row);
      list = list.from(isSampled[row]);
    }
  }
  return sampleCount;
}

/** Puts the items whose rows go left first, keeping the order on both sides. `Item` is a row, or an entry. */
function partition<Item>(items: Span<Item>, length: i32, goesRight: Span<u8>, spare: Span<Item>): void {
  const last = items.from(length);
  let left = items;
  let right = spare;
  let next = items;
  do {
    const item = next[0];
    const side = <i32>goesRight[rowOf(item as i64)];
    left[0] = item;
    right[0] = item;
    left = left.from(1 - side);
    right = right.from(side);
    next = next.from(1);
  } while (next !== last);
  const rightCount = spare.distanceTo(right);
  // A call to copy costs more than a short loop.
  if (rightCount > 16) left.copyFrom(spare, rightCount);
  else for (let place = 0; place < rightCount; place++) left[place] = spare[place];
}

/** Divides a node's rows by its split, and gives where the right child's begin. */
export function divideRows(grower: Grower, node: CartNode): i32 {
  const job = grower.job;
  const rowCount = job.columns.rowCount;
  const ranks = job.columns.ranks.from(node.column * rowCount);
  const isCategory = job.columns.setLengths[node.column] > 0;
  const set = grower.output.codeSets.from(isCategory ? <i32>node.threshold : 0);
  let rightCount = 0;
  let hasMissing = false;
  let balance: f64 = 0;
  const lastOnLeft = node.rank;
  for (let place = node.start; place < node.end; place++) {
    const row = grower.rows[place];
    const rank = ranks[row];
    let side = i32(rank > lastOnLeft);
    if (rank === MISSING_RANK) {
      side = i32(node.missingGoesRight);
      hasMissing = true;
    } else if (isCategory) {
      side = (set[(rank + 2) >> 5] >>> (rank + 2)) & 1;
    }
    grower.goesRight[row] = <u8>side;
    rightCount += side;
    balance += grower.weightOf(row) * <f64>(2 * side - 1);
  }
  // With no missing values to learn from, later ones follow the heavier child.
  if (!hasMissing && !isCategory) node.missingGoesRight = balance > 1e-9 * node.weight;

  const length = node.end - node.start;
  partition<i32>(grower.rows.from(node.start), length, grower.goesRight, grower.spareEntries.as<i32>());
  const needsLists =
    !!grower.lists &&
    node.depth + 1 < job.maxDepth &&
    max(rightCount, length - rightCount) >= job.minListedRows;
  for (let column = 0; column < job.columns.columnCount && needsLists; column++) {
    partition<i64>(
      grower.lists.from(column * rowCount + node.start),
      length,
      grower.goesRight,
      grower.spareEntries,
    );
  }
  return node.end - rightCount;
}
