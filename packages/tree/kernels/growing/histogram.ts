// Sums gradients by bin. This is where boosting spends its time.
import { Span } from "@ml/core/kernels/span";
import { Group, Tree } from "./tree";

/** The sums from one feature's first bin to the next's: a little over 256, so that they fall in different cache sets. */
export const FEATURE_STRIDE: i32 = 258;
/** The most features in a group. Their histograms fit in a second-level cache. */
export const MAX_STRIPE_WIDTH: i32 = 31;
const FEATURE_BYTES: usize = FEATURE_STRIDE * sizeof<v128>();

/** Rows whose cache lines are asked for together, before any is needed. */
const ROWS_AHEAD: i32 = 64;

/** The histograms of some features in a row. The distance to each is a constant, and so part of its load and store. */
@unmanaged
class Histograms {
  @inline at(bin: u8): usize {
    return changetype<usize>(changetype<Span<v128>>(this).from(bin));
  }

  @inline after(featureCount: i32): Histograms {
    return changetype<Histograms>(changetype<Span<v128>>(this).from(featureCount * FEATURE_STRIDE));
  }

  @inline addToOne(bins: Span<u8>, sum: v128): void {
    const a = this.at(bins[0]);
    v128.store(a, i64x2.add(v128.load(a), sum));
  }

  @inline addToFour(bins: Span<u8>, sum: v128): void {
    const a = this.at(bins[0]);
    const b = this.at(bins[1]);
    const c = this.at(bins[2]);
    const d = this.at(bins[3]);
    v128.store(a, i64x2.add(v128.load(a), sum));
    v128.store(b, i64x2.add(v128.load(b, FEATURE_BYTES), sum), FEATURE_BYTES);
    v128.store(c, i64x2.add(v128.load(c, 2 * FEATURE_BYTES), sum), 2 * FEATURE_BYTES);
    v128.store(d, i64x2.add(v128.load(d, 3 * FEATURE_BYTES), sum), 3 * FEATURE_BYTES);
  }
}

function addRows(tree: Tree, group: Group, histogram: Span<v128>, start: i32, end: i32): void {
  const stripe = tree.features.at(group.start).stripe;
  const stripeWidth = tree.features.at(group.start).stripeWidth;
  const width = group.end - group.start;
  const gradients = tree.gradients;
  const rows = tree.rows;
  const first = changetype<Histograms>(histogram).after(group.start);
  let place = start;
  do {
    const row = rows[place];
    const sum = gradients[row];
    let bins = stripe.from(row * stripeWidth);
    let histograms = first;
    // The width's bits pick the steps, which costs less than a loop over the features.
    if (width & 16) {
      histograms.addToFour(bins, sum);
      histograms.after(4).addToFour(bins.from(4), sum);
      histograms.after(8).addToFour(bins.from(8), sum);
      histograms.after(12).addToFour(bins.from(12), sum);
      histograms = histograms.after(16);
      bins = bins.from(16);
    }
    if (width & 8) {
      histograms.addToFour(bins, sum);
      histograms.after(4).addToFour(bins.from(4), sum);
      histograms = histograms.after(8);
      bins = bins.from(8);
    }
    if (width & 4) {
      histograms.addToFour(bins, sum);
      histograms = histograms.after(4);
      bins = bins.from(4);
    }
    if (width & 2) {
      histograms.addToOne(bins, sum);
      histograms.after(1).addToOne(bins.from(1), sum);
    }
    if (width & 1) histograms.after(width & 2).addToOne(bins.from(width & 2), sum);
  } while (++place < end);
}

/**
 * WebAssembly has no prefetch instruction, but a loop of bare loads does as well: the processor has
 * many of their cache misses under way at once, where the long loop above leaves room for one or two.
 */
function fetchRows(tree: Tree, group: Group, start: i32, end: i32): i32 {
  const first = tree.features.at(group.start).stripe;
  const last = tree.features.at(group.end - 1).stripe;
  const stripeWidth = tree.features.at(group.start).stripeWidth;
  const gradients = tree.gradients;
  const rows = tree.rows;
  let touched = 0;
  for (let place = start; place < end; place++) {
    const row = rows[place];
    touched ^=
      <i32>first[row * stripeWidth] ^ <i32>last[row * stripeWidth] ^ gradients.from(row).as<i32>()[0];
  }
  return touched;
}

/** Builds a group's part of a histogram from a node's rows in some shards. */
export function buildHistogram(
  tree: Tree,
  group: Group,
  node: i32,
  firstShard: i32,
  endShard: i32,
  histogram: Span<v128>,
): void {
  for (let feature = group.start; feature < group.end; feature++) {
    histogram.from(feature * FEATURE_STRIDE).clear(tree.features.at(feature).binCount);
  }
  // Loads whose result went nowhere would be optimised away, so it goes to a place past the last bin.
  const unused = histogram.from(group.end * FEATURE_STRIDE - 1).as<i32>();
  for (let shard = firstShard; shard < endShard; shard++) {
    const range = tree.rangeOf(node, shard);
    const isScattered = (range.end - range.start) * tree.shardCount * 4 < tree.rowCount;
    for (let start = range.start, end = start; start < range.end; start = end) {
      end = isScattered ? min(start + ROWS_AHEAD, range.end) : range.end;
      if (isScattered) unused[0] = fetchRows(tree, group, start, end);
      addRows(tree, group, histogram, start, end);
    }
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
    const start = feature * FEATURE_STRIDE;
    const end = start + tree.features.at(feature).binCount;
    if (subtracts)
      for (let bin = start; bin < end; bin++) histogram[bin] = i64x2.sub(histogram[bin], other[bin]);
    else for (let bin = start; bin < end; bin++) histogram[bin] = i64x2.add(histogram[bin], other[bin]);
  }
}
