// Decides which nodes are split next, and looks after their histograms. A tree grows in steps: the queued
// nodes are searched, `planSplits` makes some of the splits found and queues the children, and the rows follow.
import { uniformAt } from "@ml/core/kernels/hash";
import { Span } from "@ml/core/kernels/span";
import { passLimitsDown } from "./limits";
import { Node } from "./nodes";
import { chooseUnits } from "./start";
import { Frontier, Search, Tree } from "./tree";

function releaseHistogram(frontier: Frontier, node: Node): void {
  if (node.histogram) frontier.freeHistograms.as<Span<v128>>()[frontier.freeCount++] = node.histogram;
  node.histogram = changetype<Span<v128>>(0);
}

/** Knuth's selection sampling (TAOCP 3.4.2): a feature's chance is the number still wanted over the number left. */
function drawFeatures(tree: Tree, seed: u32, allowed: Span<u8>): void {
  for (let feature = 0, wanted = tree.featuresPerNode; feature < tree.featureCount; feature++) {
    const isDrawn = i32(uniformAt(seed, feature) * <f64>(tree.featureCount - feature) < <f64>wanted);
    allowed[feature] = <u8>isDrawn;
    wanted -= isDrawn;
  }
}

function queue(tree: Tree, node: Node, hasSibling: bool): void {
  const search = tree.frontier.searches.at(tree.frontier.searchCount++);
  search.node = node;
  search.hasSibling = hasSibling;
  if (tree.featuresPerNode < tree.featureCount) drawFeatures(tree, node.seed, search.allowed);
}

/** Queues a node whose histogram will be built from its rows. */
function queueBuilt(tree: Tree, node: Node, hasSibling: bool): void {
  const frontier = tree.frontier;
  node.histogram = frontier.freeHistograms.as<Span<v128>>()[--frontier.freeCount];
  frontier.built[frontier.builtCount++] = frontier.searchCount;
  frontier.builtRows += node.count;
  queue(tree, node, hasSibling);
}

/** Only the smaller child's rows are read, if the parent still has its histogram. */
function queueChildren(tree: Tree, parent: Node): void {
  const smallerSide = i32(parent.split.rightCount < parent.split.leftCount);
  const larger = tree.grown.childOf(parent, 1 - smallerSide);
  larger.histogram = parent.histogram;
  parent.histogram = changetype<Span<v128>>(0);
  queueBuilt(tree, tree.grown.childOf(parent, smallerSide), !!larger.histogram);
  if (larger.histogram) queue(tree, larger, false);
  else queueBuilt(tree, larger, false);
}

function queueDivision(tree: Tree, parent: Node): void {
  const frontier = tree.frontier;
  frontier.dividing[frontier.dividingCount++] = parent.id;
  frontier.dividingRows += parent.count;
  parent.hasRows = false;
  for (let side = 0; side < 2; side++) tree.grown.childOf(parent, side).hasRows = true;
}

function clearQueues(frontier: Frontier): void {
  frontier.searchCount = 0;
  frontier.builtCount = 0;
  frontier.builtRows = 0;
  frontier.dividingCount = 0;
  frontier.dividingRows = 0;
}

/** Once the gradients are measured: makes the root, and queues it. */
export function beginTree(tree: Tree): void {
  chooseUnits(tree);
  clearQueues(tree.frontier);
  tree.frontier.leafCount = 1;
  tree.grown.nodeCount = 0;
  // The tree's own seed draws its rows.
  const root = tree.grown.addNode(0, ~tree.grown.seed, 0, tree.trainingCount);
  root.lowest = -tree.maxValue;
  root.highest = tree.maxValue;
  root.hasRows = true;
  queueBuilt(tree, root, false);
}

/** Growing best first, the list is in ascending order of gain. Of equal gains, the earlier node is split first. */
function addToWaiting(tree: Tree, node: Node): void {
  const waiting = tree.frontier.waiting;
  const count = tree.frontier.waitingCount++;
  let low = tree.isBestFirst ? 0 : count;
  for (let high = count; low < high; ) {
    const middle = (low + high) >> 1;
    if (tree.grown.splits.at(waiting[middle]).gain < node.split.gain) low = middle + 1;
    else high = middle;
  }
  if (low < count) waiting.from(low + 1).copyFrom(waiting.from(low), count - low);
  waiting[low] = node.id;
}

/** Of equal gains the first feature's wins, as within a group, so the grouping does not matter. */
function collectSplit(tree: Tree, search: Search): void {
  let best = search.splits.at(0);
  for (let group = 1; group < tree.groupCount; group++)
    if (search.splits.at(group).gain > best.gain) best = search.splits.at(group);
  if (best.gain > 0) {
    search.node.split.copyFrom(best);
    addToWaiting(tree, search.node);
  }
  // The next batch must find room, even if this node's children then have to be built from rows.
  if (best.gain === 0 || tree.frontier.freeCount < 2 * tree.batchSize)
    releaseHistogram(tree.frontier, search.node);
}

/** The draws after those of its features give a node's children their seeds. */
function childSeed(tree: Tree, parent: Node, side: i32): u32 {
  return <u32>(uniformAt(parent.seed, tree.featureCount + side) * 4294967296.0);
}

function makeSplit(tree: Tree, parent: Node): void {
  const split = parent.split;
  const depth = parent.depth + 1;
  parent.left = tree.grown.addNode(depth, childSeed(tree, parent, 0), split.leftValue, split.leftCount).id;
  tree.grown.addNode(depth, childSeed(tree, parent, 1), split.rightValue, split.rightCount);
  passLimitsDown(tree, parent);
  const hasRoom = <f64>++tree.frontier.leafCount < tree.maxLeafNodes && <f64>depth < tree.maxDepth;
  const mayGrow = hasRoom && max(split.leftCount, split.rightCount) >= 2 * tree.minCount;
  if (mayGrow) queueChildren(tree, parent);
  if (mayGrow || tree.refitsLeaves) queueDivision(tree, parent);
}

/** Takes in what the searches found, and makes the next batch of splits. The tree is done if no rows are left to divide. */
export function planSplits(tree: Tree): void {
  const frontier = tree.frontier;
  for (let index = 0; index < frontier.searchCount; index++) collectSplit(tree, frontier.searches.at(index));
  clearQueues(frontier);
  while (frontier.waitingCount > 0 && frontier.dividingCount < tree.batchSize) {
    const node = tree.grown.nodes.at(frontier.waiting[--frontier.waitingCount]);
    if (<f64>frontier.leafCount < tree.maxLeafNodes) makeSplit(tree, node);
    releaseHistogram(frontier, node);
  }
}
