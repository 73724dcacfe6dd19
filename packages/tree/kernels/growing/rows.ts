// Moves rows down the tree, and gives them their leaves' values.
import { Node, Split } from "./nodes";
import { partitionRows, Sides } from "./sides";
import { Tree } from "./tree";

/** Divides a range of rows, and gives where those on the right begin. */
function partition(tree: Tree, split: Split, start: i32, end: i32): i32 {
  if (start === end) return end;
  const bins = tree.features.at(split.feature).bins;
  const spare = tree.spareRows.from(start);
  return end - partitionRows(tree.rows.from(start), end - start, spare, bins, split.rightBins, tree.packings);
}

/** A task divides one node's rows in one shard. */
export function splitRows(tree: Tree, task: i32): void {
  const shard = task / tree.frontier.dividingCount;
  const node = tree.grown.nodes.at(tree.frontier.dividing[task % tree.frontier.dividingCount]);
  const parent = tree.rangeOf(node.id, shard);
  const left = tree.rangeOf(node.left, shard);
  const right = tree.rangeOf(node.left + 1, shard);

  left.start = parent.start;
  left.end = partition(tree, node.split, parent.start, parent.end);
  right.start = left.end;
  right.end = parent.end;

  left.passengerStart = parent.passengerStart;
  left.passengerEnd = partition(tree, node.split, parent.passengerStart, parent.passengerEnd);
  right.passengerStart = left.passengerEnd;
  right.passengerEnd = parent.passengerEnd;
}

function addLeafValue(tree: Tree, leaf: Node, start: i32, end: i32): void {
  const scores = tree.grown.scores;
  const rows = tree.rows;
  const value = tree.learningRate * leaf.value;
  for (let place = start; place < end; place++) scores[rows[place]] += value;
}

/** For the parent of two leaves, which has kept its rows: looking up a row's side is less work than moving it. */
function addChildValues(tree: Tree, node: Node, start: i32, end: i32, thread: i32): void {
  if (start === end) return;
  const scores = tree.grown.scores;
  const bins = tree.features.at(node.split.feature).bins;
  const rightBins = node.split.rightBins;
  const values = tree.scratches.at(thread).sideValues;
  for (let side = 0; side < 2; side++)
    values[side] = tree.learningRate * tree.grown.childOf(node, side).value;
  const last = tree.rows.from(end);
  let rows = tree.rows.from(start);
  do {
    const row = rows[0];
    scores[row] += values[Sides.ofRow(row, bins, rightBins)];
    rows = rows.from(1);
  } while (rows !== last);
}

function addValuesBelow(tree: Tree, node: Node, shard: i32, thread: i32): void {
  const range = tree.rangeOf(node.id, shard);
  if (node.left) {
    addChildValues(tree, node, range.start, range.end, thread);
    addChildValues(tree, node, range.passengerStart, range.passengerEnd, thread);
  } else {
    addLeafValue(tree, node, range.start, range.end);
    addLeafValue(tree, node, range.passengerStart, range.passengerEnd);
  }
}

/** A task adds the tree's output, times the learning rate, to the scores of one shard. */
export function addToScores(tree: Tree, shard: i32, thread: i32): void {
  const grown = tree.grown;
  for (let id = 0; id < grown.nodeCount; id++) {
    if (grown.nodes.at(id).hasRows) addValuesBelow(tree, grown.nodes.at(id), shard, thread);
  }
}
