// Moves rows down the tree, and gives them their leaves' values.
import { Span } from "@ml/core/kernels/span";
import { Division, Tree } from "./tree";

/** Puts the rows that go left first, keeping the order on both sides, and gives where the others begin. */
function partition(tree: Tree, division: Division, start: i32, end: i32): i32 {
  if (start === end) return end;
  const bins = tree.features.at(division.feature).bins;
  const goesRight = division.goesRight;
  const firstRight = tree.spareRows.from(start);
  const last = tree.rows.from(end);
  let left = tree.rows.from(start);
  let right = firstRight;
  // Each row is written to both sides, and only one of them moves on: there is no branch to mispredict.
  let next = left;
  do {
    const row = next[0];
    const side = <i32>goesRight[bins[row]];
    left[0] = row;
    right[0] = row;
    left = left.from(1 - side);
    right = right.from(side);
    next = next.from(1);
  } while (next !== last);
  const rightCount = firstRight.distanceTo(right);
  left.copyFrom(firstRight, rightCount);
  return end - rightCount;
}

/** A task divides one node's rows in one shard. */
export function splitRows(tree: Tree, task: i32): void {
  const shard = task / tree.divisionCount;
  const division = tree.divisions.at(task % tree.divisionCount);
  const parent = tree.rangeOf(division.node, shard);
  const left = tree.rangeOf(division.left, shard);
  const right = tree.rangeOf(division.left + 1, shard);

  left.start = parent.start;
  left.end = partition(tree, division, parent.start, parent.end);
  right.start = left.end;
  right.end = parent.end;

  left.passengerStart = parent.passengerStart;
  left.passengerEnd = partition(tree, division, parent.passengerStart, parent.passengerEnd);
  right.passengerStart = left.passengerEnd;
  right.passengerEnd = parent.passengerEnd;
}

function addToRows(scores: Span<f64>, rows: Span<i32>, start: i32, end: i32, value: f64): void {
  for (let place = start; place < end; place++) scores[rows[place]] += value;
}

/** A task adds the tree's output to the scores of one shard. */
export function addLeafValues(tree: Tree, shard: i32): void {
  for (let index = 0; index < tree.leafCount; index++) {
    const leaf = tree.leaves.at(index);
    const range = tree.rangeOf(leaf.node, shard);
    addToRows(tree.scores, tree.rows, range.start, range.end, leaf.value);
    addToRows(tree.scores, tree.rows, range.passengerStart, range.passengerEnd, leaf.value);
  }
}
