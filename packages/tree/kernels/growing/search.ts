import { orderKey, shellSort } from "@ml/core/kernels/order";
import { Span } from "@ml/core/kernels/span";
import { Feature } from "../binning/feature";
import { Objective, roundForTies } from "./gain";
import { addToHistogram, clearHistogram, combineHistograms, FEATURE_STRIDE } from "./histogram";
import { BIN_SET_WORDS } from "./nodes";
import { scanBins } from "./scan";
import { Group, Scan, Search, Tree } from "./tree";

/**
 * The best division of levels is a cut through them in order of their mean gradient (Fisher 1958).
 * The means are shrunk toward the node's, and levels too rare to judge go with the missing values.
 */
function scanLevels(tree: Tree, scan: Scan, feature: Feature, sums: Span<v128>, total: v128): bool {
  const best = scan.best;
  const keys = scan.sortKeys;
  const meanGradient = tree.gradientOf(total) / tree.hessianOf(total);
  const smoothing = (tree.levelSmoothing * tree.hessianOf(total)) / tree.countOf(total);
  let missing = sums[feature.binCount - 1];
  let levelCount = 0;
  for (let bin = 0; bin < feature.binCount - 1; bin++) {
    if (tree.countOf(sums[bin]) < <f64>feature.minLevelCount) {
      missing = i64x2.add(missing, sums[bin]);
      continue;
    }
    const hessian = tree.hessianOf(sums[bin]);
    const shrunkMean = (tree.gradientOf(sums[bin]) + smoothing * meanGradient) / (hessian + smoothing);
    keys[levelCount++] = (orderKey(roundForTies(shrunkMean)) & ~0xff) | bin;
  }
  shellSort(keys, levelCount);
  for (let rank = 0; rank < levelCount; rank++) scan.sortedSums[rank] = sums[<u8>keys[rank]];

  scan.sums = scan.sortedSums;
  scan.binCount = levelCount;
  if (!scanBins(tree, scan, missing, total)) return false;
  for (let word = 0; word < BIN_SET_WORDS; word++) best.rightBins[word] = -i32(best.missingGoesRight);
  for (let rank = 0; rank < levelCount; rank++) {
    const bin = <i32>(keys[rank] & 0xff);
    best.rightBins[bin >> 5] ^= i32(rank > best.bin !== best.missingGoesRight) << bin;
  }
  return true;
}

function scanNumbers(tree: Tree, scan: Scan, feature: Feature, sums: Span<v128>, total: v128): bool {
  scan.sums = sums;
  scan.binCount = feature.binCount - 1;
  const best = scan.best;
  const missingBin = feature.binCount - 1;
  if (!scanBins(tree, scan, sums[missingBin], total)) return false;
  for (let word = 0; word < BIN_SET_WORDS; word++) best.rightBins[word] = -i32(word > best.bin >> 5);
  best.rightBins[best.bin >> 5] = -2 << best.bin;
  best.rightBins[missingBin >> 5] ^= i32(!best.missingGoesRight) << missingBin;
  return true;
}

function totalOf(sums: Span<v128>, binCount: i32): v128 {
  let total = i64x2.splat(0);
  for (let bin = 0; bin < binCount; bin++) total = i64x2.add(total, sums[bin]);
  return total;
}

function searchGroup(tree: Tree, search: Search, group: i32, thread: i32): void {
  const first = tree.groups.at(group).start;
  const node = search.node;
  const total = totalOf(node.histogram.from(first * FEATURE_STRIDE), tree.features.at(first).binCount);
  const value = Objective.bestValue(tree, node, total);
  if (group === 0) {
    node.value = value;
    node.count = tree.countOf(total);
  }
  const best = search.splits.at(group);
  best.gain = 0;
  if (tree.countOf(total) < 2 * tree.minCount) return;

  const scan = tree.scratches.at(thread).scan;
  scan.node = node;
  scan.best = best;
  scan.parentScore = Objective.score(tree, total, value);
  for (let index = first; index < tree.groups.at(group).end; index++) {
    if (!search.allowed[index]) continue;
    const feature = tree.features.at(index);
    const sums = node.histogram.from(index * FEATURE_STRIDE);
    scan.direction = feature.direction;
    const isBetter = feature.levelBins
      ? scanLevels(tree, scan, feature, sums, total)
      : scanNumbers(tree, scan, feature, sums, total);
    if (isBetter) best.feature = index;
  }
}

/** Where one shard's rows of a built node are summed: the first shard's go straight to the node's histogram. */
function shardHistogram(tree: Tree, built: i32, shard: i32): Span<v128> {
  if (shard === 0) return tree.frontier.builtSearches(built).at(0).node.histogram;
  return tree.shardHistograms.from(
    (built * (tree.shardCount - 1) + shard - 1) * tree.featureCount * FEATURE_STRIDE,
  );
}

/** For large nodes: a task sums one stripe of one node's rows in one shard, so that rows stay with one core. */
export function buildShards(tree: Tree, task: i32, thread: i32): void {
  const builtCount = tree.frontier.builtCount;
  const stripe = tree.stripes.at(task % tree.stripeCount);
  const built = (task / tree.stripeCount) % builtCount;
  const shard = task / tree.stripeCount / builtCount;
  const range = tree.rangeOf(tree.frontier.builtSearches(built).at(0).node.id, shard);
  const histogram = shardHistogram(tree, built, shard);
  clearHistogram(tree, stripe, histogram);
  addToHistogram(tree, stripe, range, histogram, thread);
}

function completeHistogram(tree: Tree, group: Group, built: i32, thread: i32): void {
  const node = tree.frontier.builtSearches(built).at(0).node;
  if (tree.frontier.shardsAreBuilt) {
    for (let shard = 1; shard < tree.shardCount; shard++)
      combineHistograms(tree, group, node.histogram, shardHistogram(tree, built, shard), false);
    return;
  }
  clearHistogram(tree, group, node.histogram);
  for (let shard = 0; shard < tree.shardCount; shard++)
    addToHistogram(tree, group, tree.rangeOf(node.id, shard), node.histogram, thread);
}

/**
 * A task takes one group of features through one node and its sibling: it completes the node's
 * histogram, gets the sibling's by subtraction, and searches both while they are still in the cache.
 */
export function searchNodes(tree: Tree, task: i32, thread: i32): void {
  // A thread takes neighbouring tasks, and so keeps to the same features from level to level.
  const built = task % tree.frontier.builtCount;
  const groupNumber = task / tree.frontier.builtCount;
  const group = tree.groups.at(groupNumber);
  const search = tree.frontier.builtSearches(built).at(0);
  const sibling = tree.frontier.builtSearches(built).at(1);
  completeHistogram(tree, group, built, thread);
  searchGroup(tree, search, groupNumber, thread);
  if (!search.hasSibling) return;
  combineHistograms(tree, group, sibling.node.histogram, search.node.histogram, true);
  searchGroup(tree, sibling, groupNumber, thread);
}
