import { indexes } from "@ml/core/authoring";
import type { MergeLog } from "./mergeLog.js";

/**
 * The merges from the lowest up, numbered as in SciPy: nodes below n are rows, and merge i makes node
 * n + i from the nodes `children[2i]` and `children[2i + 1]`, the lower number first.
 */
export interface Dendrogram {
  readonly children: Int32Array;
  readonly heights: Float64Array;
}

export function sortMerges({ rowCount, lows, highs, heights: found }: MergeLog): Dendrogram {
  // Of equal heights, R takes the merge of the lowest rows first.
  const order = Array.from(indexes(rowCount - 1)).sort(
    (a, b) => found[a] - found[b] || lows[a] - lows[b] || highs[a] - highs[b],
  );
  const ancestors = indexes(2 * rowCount - 1);
  function topOf(row: number): number {
    let node = row;
    for (; ancestors[node] !== node; node = ancestors[node]) ancestors[node] = ancestors[ancestors[node]];
    return node;
  }

  const children = new Int32Array(2 * order.length);
  const heights = new Float64Array(order.length);
  for (let merge = 0; merge < order.length; merge++) {
    const a = topOf(lows[order[merge]]);
    const b = topOf(highs[order[merge]]);
    children[2 * merge] = Math.min(a, b);
    children[2 * merge + 1] = Math.max(a, b);
    heights[merge] = found[order[merge]];
    ancestors[a] = rowCount + merge;
    ancestors[b] = rowCount + merge;
  }
  return { children, heights };
}

/** Whether every node but the last is the child of one later node. */
export function isTree({ children, heights }: Dendrogram): boolean {
  const rowCount = heights.length + 1;
  return (
    children.length === 2 * heights.length &&
    new Set(children).size === children.length &&
    children.every((child, place) => child >= 0 && child < rowCount + (place >> 1))
  );
}

/** One row for each merge: its two nodes, its height, and the number of rows under it. */
export function linkageRows({ children, heights }: Dendrogram): Float64Array {
  const rowCount = heights.length + 1;
  const cells = new Float64Array(4 * heights.length);
  const sizeOf = (node: number) => (node < rowCount ? 1 : cells[4 * (node - rowCount) + 3]);
  for (let merge = 0; merge < heights.length; merge++) {
    cells[4 * merge] = children[2 * merge];
    cells[4 * merge + 1] = children[2 * merge + 1];
    cells[4 * merge + 2] = heights[merge];
    cells[4 * merge + 3] = sizeOf(children[2 * merge]) + sizeOf(children[2 * merge + 1]);
  }
  return cells;
}

/** The rows from left to right in a drawing whose branches do not cross. */
export function leafOrder({ children, heights }: Dendrogram): Int32Array {
  const rowCount = heights.length + 1;
  const order = new Int32Array(rowCount);
  const waiting = [2 * rowCount - 2];
  for (let place = 0; place < rowCount; ) {
    const node = waiting.pop() as number;
    if (node < rowCount) order[place++] = node;
    else waiting.push(children[2 * (node - rowCount) + 1], children[2 * (node - rowCount)]);
  }
  return order;
}

/** Each row's cluster once all but the last `clusterCount` − 1 merges are made, numbered by first appearance. */
export function cutInto({ children, heights }: Dendrogram, clusterCount: number): Int32Array {
  const rowCount = heights.length + 1;
  const tops = indexes(2 * rowCount - clusterCount);
  for (let merge = rowCount - clusterCount - 1; merge >= 0; merge--) {
    tops[children[2 * merge]] = tops[rowCount + merge];
    tops[children[2 * merge + 1]] = tops[rowCount + merge];
  }
  const labelOfTop = new Int32Array(tops.length).fill(-1);
  const labels = new Int32Array(rowCount);
  for (let row = 0, nextLabel = 0; row < rowCount; row++) {
    if (labelOfTop[tops[row]] < 0) labelOfTop[tops[row]] = nextLabel++;
    labels[row] = labelOfTop[tops[row]];
  }
  return labels;
}

/** How many clusters there are once the merges up to and including this height are made. */
export function clusterCountAt({ heights }: Dendrogram, height: number): number {
  return heights.length - heights.findLastIndex((own) => own <= height);
}

/**
 * The count of clusters at which the next merge is the most times higher than the last one made. The lowest
 * merges of any data differ widely by chance, so the clusters must have two rows on average.
 */
export function clusterCountAtJump({ heights }: Dendrogram, most: number): number {
  const rowCount = heights.length + 1;
  let best = { count: 1, jump: 0 };
  for (let count = 2; count <= Math.min(most, rowCount / 2); count++) {
    const jump = heights[rowCount - count] / heights[rowCount - count - 1];
    if (jump > best.jump) best = { count, jump };
  }
  return best.count;
}
