// Sums gradients by bin. This is where boosting spends its time.
//
// A node's rows lie scattered, and the histograms of all the features do not fit in the nearest cache. So a
// block of rows is first gathered, and then passed over several times, for a few features at a time.
import { Span } from "@ml/core/kernels/span";
import { Block, Group, Range, Scratch, Tree } from "./tree";

/** The sums from one feature's first bin to the next's: a little over 256, so that they fall in different cache sets. */
export const FEATURE_STRIDE: i32 = 258;
/** The most features in a group: a row's bins fill two vectors. */
export const MAX_STRIPE_WIDTH: i32 = 32;
const MAX_PASS_WIDTH: i32 = 8;
export const BLOCK_ROWS: i32 = 2000;

/** Nothing here waits for a load, so the processor has many of their cache misses under way at once. */
function gatherRows(tree: Tree, group: Group, rows: Span<i32>, block: Block, scratch: Scratch): void {
  const stripe = tree.features.at(group.start).stripe;
  const stripeWidth = tree.features.at(group.start).stripeWidth;
  const isWide = group.end - group.start > 16;
  const gradients = tree.grown.gradients;
  const last = rows.from(block.rowCount);
  const width = isWide ? 32 : 16;
  let sums = scratch.gatheredSums;
  let bins = scratch.gatheredBins;
  block.sums = sums;
  block.bins = bins;
  block.width = width;
  do {
    const row = rows[0];
    const own = stripe.from(row * stripeWidth);
    sums[0] = gradients[row];
    bins.setVector(0, own.vector(0));
    if (isWide) bins.setVector(16, own.vector(16));
    sums = sums.from(1);
    bins = bins.from(width);
    rows = rows.from(1);
  } while (rows !== last);
}

/** Rows that follow each other, as the root's do, are used where they lie. */
function pointAtRows(tree: Tree, group: Group, firstRow: i32, block: Block): void {
  const feature = tree.features.at(group.start);
  block.sums = tree.grown.gradients.from(firstRow);
  block.bins = feature.stripe.from(firstRow * feature.stripeWidth);
  block.width = feature.stripeWidth;
}

class Pass {
  @inline static addCell(histograms: Span<v128>, bins: Span<u8>, feature: i32, sum: v128): void {
    const cell = histograms.from(bins[feature]).from(feature * FEATURE_STRIDE);
    cell[0] = i64x2.add(cell[0], sum);
  }

  /** Adds a block's rows to the histograms of `count` features, from the block's `first` on. */
  @inline static add(block: Block, histograms: Span<v128>, first: i32, count: i32): void {
    const last = block.sums.from(block.rowCount);
    const width = block.width;
    let sums = block.sums;
    let bins = block.bins.from(first);
    do {
      const sum = sums[0];
      Pass.addCell(histograms, bins, 0, sum);
      if (count > 1) Pass.addCell(histograms, bins, 1, sum);
      if (count > 2) Pass.addCell(histograms, bins, 2, sum);
      if (count > 3) Pass.addCell(histograms, bins, 3, sum);
      if (count > 4) Pass.addCell(histograms, bins, 4, sum);
      if (count > 5) Pass.addCell(histograms, bins, 5, sum);
      if (count > 6) Pass.addCell(histograms, bins, 6, sum);
      if (count > 7) Pass.addCell(histograms, bins, 7, sum);
      sums = sums.from(1);
      bins = bins.from(width);
    } while (sums !== last);
  }
}

/** The usual counts each get a copy of the loop, with the tests compiled out. */
function addPass(block: Block, histograms: Span<v128>, first: i32, count: i32): void {
  if (count === 8) Pass.add(block, histograms, first, 8);
  else if (count === 7) Pass.add(block, histograms, first, 7);
  else if (count === 6) Pass.add(block, histograms, first, 6);
  else if (count === 5) Pass.add(block, histograms, first, 5);
  else if (count === 4) Pass.add(block, histograms, first, 4);
  else Pass.add(block, histograms, first, count);
}

/** Takes the group's features in passes of about equal width. */
function addBlock(block: Block, group: Group, histogram: Span<v128>): void {
  const width = group.end - group.start;
  for (let first = 0, passes = (width + MAX_PASS_WIDTH - 1) / MAX_PASS_WIDTH; passes > 0; passes--) {
    const count = (width - first) / passes;
    addPass(block, histogram.from((group.start + first) * FEATURE_STRIDE), first, count);
    first += count;
  }
}

export function clearHistogram(tree: Tree, group: Group, histogram: Span<v128>): void {
  for (let feature = group.start; feature < group.end; feature++)
    histogram.from(feature * FEATURE_STRIDE).clear(tree.features.at(feature).binCount);
}

/** Adds a range of rows to a group's part of a histogram. */
export function addToHistogram(
  tree: Tree,
  group: Group,
  range: Range,
  histogram: Span<v128>,
  thread: i32,
): void {
  const scratch = tree.scratches.at(thread);
  const block = scratch.block;
  for (let start = range.start; start < range.end; start += BLOCK_ROWS) {
    const rows = tree.rows.from(start);
    block.rowCount = min(BLOCK_ROWS, range.end - start);
    if (rows[block.rowCount - 1] - rows[0] < block.rowCount) pointAtRows(tree, group, rows[0], block);
    else gatherRows(tree, group, rows, block, scratch);
    addBlock(block, group, histogram);
  }
}

/** Adds a group's part of `other` to `histogram`, or subtracts it. */
export function combineHistograms(
  tree: Tree,
  group: Group,
  histogram: Span<v128>,
  other: Span<v128>,
  subtracts: bool,
): void {
  for (let feature = group.start; feature < group.end; feature++) {
    let sums = histogram.from(feature * FEATURE_STRIDE);
    let others = other.from(feature * FEATURE_STRIDE);
    // Two bins at a time. What lies after the last bin is never read.
    const last = sums.from((tree.features.at(feature).binCount + 1) & ~1);
    do {
      sums[0] = subtracts ? i64x2.sub(sums[0], others[0]) : i64x2.add(sums[0], others[0]);
      sums[1] = subtracts ? i64x2.sub(sums[1], others[1]) : i64x2.add(sums[1], others[1]);
      sums = sums.from(2);
      others = others.from(2);
    } while (sums !== last);
  }
}
