// Which rows a tree learns from, and how they are divided as it grows.

import { TWO_TO_52 } from "../predicting/keyedNodes";
import { hasCode } from "../predicting/nodes";
import { entryOf, MISSING_RANK } from "./entries";
import { CartJob, CartNode, Grower } from "./job";
import { partitionByRow } from "./partition";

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
    grower.moments[row] = f64x2(<f64>timesDrawn[row] * job.weights[row], job.targets[row] + TWO_TO_52);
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

class Sides {
  /** Marks the side of each of a node's rows: by its value, or else by its rank. */
  @inline static mark(grower: Grower, node: CartNode, byValue: bool): void {
    const columns = grower.job.columns;
    const values = columns.valuesOf(node.column);
    const ranks = columns.ranks.from(node.column * columns.rowCount);
    const isCategory = !byValue && columns.setLengths[node.column] > 0;
    const threshold = node.threshold;
    const set = grower.output.codeSets.from(isCategory ? <i32>threshold : 0);
    const lastOnLeft = node.rank;
    const rows = grower.rows;
    const goesRight = grower.goesRight;
    const end = node.end;
    let hasMissing = false;
    let balance: f64 = 0;
    let place = node.start;
    do {
      const row = rows[place];
      const value = byValue ? values[row] : 0;
      const rank = byValue ? 0 : ranks[row];
      let side = i32(byValue ? value > threshold : rank > lastOnLeft);
      if (byValue ? Number.isNaN(value) : rank === MISSING_RANK) {
        side = i32(node.missingGoesRight);
        hasMissing = true;
      } else if (isCategory) {
        side = hasCode(set, rank + 2);
      }
      goesRight[row] = <u8>side;
      balance += grower.weightOf(row) * <f64>(2 * side - 1);
    } while (++place < end);
    // With no missing values to learn from, later ones follow the heavier child.
    if (!hasMissing && !isCategory) node.missingGoesRight = balance > 1e-9 * node.weight;
  }
}

function markByValue(grower: Grower, node: CartNode): void {
  Sides.mark(grower, node, true);
}

function markByRank(grower: Grower, node: CartNode): void {
  Sides.mark(grower, node, false);
}

/** Divides a node's rows by its split, and gives where the right child's begin. */
export function divideRows(grower: Grower, node: CartNode): i32 {
  const job = grower.job;
  const rowCount = job.columns.rowCount;
  if (job.cutsAtRandom && job.columns.setLengths[node.column] === 0) markByValue(grower, node);
  else markByRank(grower, node);
  const length = node.end - node.start;
  const rightCount = partitionByRow<i32>(
    grower.rows.from(node.start),
    length,
    grower.spareEntries.as<i32>(),
    grower.goesRight,
  );
  const needsLists =
    !!grower.lists &&
    node.depth + 1 < job.maxDepth &&
    max(rightCount, length - rightCount) >= job.minListedRows;
  for (let column = 0; column < job.columns.columnCount && needsLists; column++) {
    const list = grower.lists.from(column * rowCount + node.start);
    partitionByRow<i64>(list, length, grower.spareEntries, grower.goesRight);
  }
  return node.end - rightCount;
}
