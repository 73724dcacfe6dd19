// Growing a k-d tree (Friedman, Bentley and Finkel, 1977). Each node is cut across its widest column, at
// the median, both judged from a sample. Equal values stay together, and rows stay in ascending order.
import { orderKey, valueOfKey } from "../order";
import { Span } from "../span";

/** A leaf has more rows than this only if they are all the same point. */
export const LEAF_ROWS: i32 = 32;
export const MAX_SAMPLE: i32 = 63;
/** The length of a `TreeNode`, for keeping nodes in an Int32Array. */
export const NODE_WORDS: i32 = 4;
/** Calls are kept short, so that V8 can optimise between them. */
const ROWS_PER_CALL: i32 = 30000;

@unmanaged
export class TreeNode {
  /** Its rows are `order[start]` and the `count - 1` that follow. */
  start: i32;
  count: i32;
  /** The right child follows it. 0 in a leaf. */
  left: i32;
  depth: i32;
}

export function nodeAt(nodes: Span<i32>, index: i32): TreeNode {
  return changetype<TreeNode>(nodes.from(NODE_WORDS * index));
}

@unmanaged
export class GrowJob {
  /** Row by row. */
  points: Span<f64>;
  rowCount: i32;
  width: i32;
  order: Span<i32>;
  spare: Span<i32>;
  nodes: Span<i32>;
  nodeCount: i32;
  depth: i32;
  /** A stack of the nodes that are still too large. */
  pending: Span<i32>;
  pendingCount: i32;
  sampleRows: Span<i32>;
  sampleValues: Span<f64>;

  addNode(start: i32, count: i32, depth: i32): void {
    const node = nodeAt(this.nodes, this.nodeCount);
    node.start = start;
    node.count = count;
    node.left = 0;
    node.depth = depth;
    this.depth = max(this.depth, depth);
    this.pending[this.pendingCount] = this.nodeCount++;
    this.pendingCount += i32(count > LEAF_ROWS);
  }

  split(node: TreeNode): void {
    const rows = this.order.from(node.start);
    const sampleSize = this.drawSample(rows, node.count);
    let column = this.widestColumn(sampleSize);
    if (column < 0) {
      this.sampleRows[0] = this.findDifferent(rows, node.count, this.sampleRows[1]);
      column = this.widestColumn(sampleSize);
      if (column < 0) return;
    }
    const values = this.sortedSample(column, sampleSize);
    const median = values[sampleSize >> 1];
    // Values equal to the median go left, unless that could leave none on the right.
    const cut = median < values[sampleSize - 1] ? valueOfKey(orderKey(median) + 1) : median;
    const leftCount = this.partition(rows, node.count, column, cut);
    node.left = this.nodeCount;
    this.addNode(node.start, leftCount, node.depth + 1);
    this.addNode(node.start + leftCount, node.count - leftCount, node.depth + 1);
  }

  /** Steps of the golden ratio spread the sample, whatever the order of the rows. */
  private drawSample(rows: Span<i32>, count: i32): i32 {
    const size = min(MAX_SAMPLE, <i32>sqrt(<f64>count) | 1);
    for (let place = 0; place < size; place++) {
      const fraction = <u32>(this.nodeCount + place) * 0x9e3779b9;
      this.sampleRows[place] = rows[<i32>((<u64>fraction * <u64>count) >>> 32)];
    }
    return size;
  }

  /** The column over which the sample spreads most, or -1 if it is all one point. */
  private widestColumn(sampleSize: i32): i32 {
    let widest = -1;
    let greatestSpread: f64 = 0;
    for (let column = 0; column < this.width; column += 2) {
      let low = f64x2.splat(Infinity);
      let high = f64x2.splat(-Infinity);
      for (let place = 0; place < sampleSize; place++) {
        const values = this.points.vector(this.sampleRows[place] * this.width + column);
        low = f64x2.pmin(low, values);
        high = f64x2.pmax(high, values);
      }
      const spreads = f64x2.sub(high, low);
      const first = f64x2.extract_lane(spreads, 0);
      const second = column + 1 < this.width ? f64x2.extract_lane(spreads, 1) : 0;
      const spread = max(first, second);
      if (spread <= greatestSpread) continue;
      greatestSpread = spread;
      widest = column + i32(second > first);
    }
    return widest;
  }

  /** A row that differs from `usual`, or else that row itself. */
  private findDifferent(rows: Span<i32>, count: i32, usual: i32): i32 {
    const usualCells = this.points.from(usual * this.width);
    for (let place = 0; place < count; place++) {
      const cells = this.points.from(rows[place] * this.width);
      for (let column = 0; column < this.width; column++)
        if (cells[column] !== usualCells[column]) return rows[place];
    }
    return usual;
  }

  private sortedSample(column: i32, sampleSize: i32): Span<f64> {
    const values = this.sampleValues;
    for (let next = 0; next < sampleSize; next++) {
      const value = this.points[this.sampleRows[next] * this.width + column];
      let place = next;
      for (; place > 0 && values[place - 1] > value; place--) values[place] = values[place - 1];
      values[place] = value;
    }
    return values;
  }

  /** Moves the rows below the cut to the front, and counts them. */
  private partition(rows: Span<i32>, count: i32, column: i32, cut: f64): i32 {
    const values = this.points.from(column);
    const width = this.width;
    const spare = this.spare;
    let leftCount = 0;
    // Judging 32 rows before moving any keeps the loads from waiting for the stores.
    for (let first = 0; first < count; first += 32) {
      const end = min(count, first + 32);
      let goLeft = 0;
      let place = end;
      do {
        place--;
        goLeft = (goLeft << 1) | i32(values[rows[place] * width] < cut);
      } while (place > first);
      do {
        // Writing to both sides avoids a branch that the processor could not predict.
        const row = rows[place];
        rows[leftCount] = row;
        spare[place - leftCount] = row;
        leftCount += goLeft & 1;
        goLeft >>>= 1;
      } while (++place < end);
    }
    rows.from(leftCount).copyFrom(spare, count - leftCount);
    return leftCount;
  }
}

/** Splits some nodes. Call it until none is pending. */
export function growTree(job: GrowJob): void {
  if (job.nodeCount === 0) {
    for (let row = 0; row < job.rowCount; row++) job.order[row] = row;
    job.addNode(0, job.rowCount, 0);
  }
  for (let moved = 0; moved < ROWS_PER_CALL && job.pendingCount > 0; ) {
    job.pendingCount--;
    const node = nodeAt(job.nodes, job.pending[job.pendingCount]);
    job.split(node);
    moved += node.count;
  }
}
