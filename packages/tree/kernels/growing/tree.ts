// What the kernels that grow a tree share.
//
// A "sum" is a vector of two 64-bit integers: the gradient in the first, and in the second the
// hessian above the row count. Integer addition is exact, so no sum depends on the order of the rows,
// the threads, or whether it came from subtracting one histogram from another.
import { Records, Span } from "@ml/core/kernels/span";
import { Feature } from "../binning/feature";

/** Features of one stripe that one task handles. */
@unmanaged
export class Group {
  start: i32;
  end: i32;
}

/** A node's part of `rows`, within one shard. */
@unmanaged
export class Range {
  /** The rows that the tree learns from. */
  start: i32;
  end: i32;
  /** Validation rows and rows left out of the sample: they follow the splits, and have no say in them. */
  passengerStart: i32;
  passengerEnd: i32;
}

/** The best split that one group of features offers a node. */
@unmanaged
export class Split {
  /** 0 if there is none. */
  gain: f64;
  leftValue: f64;
  rightValue: f64;
  leftCount: f64;
  rightCount: f64;
  feature: i32;
  /** For numbers, the last bin on the left. */
  bin: i32;
  missingGoesRight: bool;
  /** For categories, 1 for each bin on the right. */
  goesRight: Span<u8>;
  /** Fills the cache line, since each group's is written by another thread. */
  padding: i64;
}

/** A node whose split is to be found. */
@unmanaged
export class Search {
  /** The limits on the outputs below it. */
  lowest: f64;
  highest: f64;
  /** Its own output and size, which the search fills in. */
  value: f64;
  count: f64;
  node: i32;
  histogram: Span<v128>;
  /** 1 for each feature that it may split on. */
  allowed: Span<u8>;
  /** One for each group of features. */
  splits: Records<Split>;
  /** Whether the next search is for its sibling, whose histogram still holds their parent's. */
  hasSibling: bool;
}

export const SCANS_APART: i32 = 3;

/** A row of bins whose cuts are to be tried. Each thread has one. */
@unmanaged
export class Scan {
  search: Search;
  best: Split;
  sums: Span<v128>;
  binCount: i32;
  direction: i32;
  /** The node's own score. */
  parentScore: f64;
  /** For each cut: the sum on its left, and the most that it could gain. */
  lefts: Span<v128>;
  bounds: Span<f64>;
  /** Room for a category's sums in order, and for their sort keys. */
  sortedSums: Span<v128>;
  sortKeys: Span<i64>;
}

/** A node whose rows are to be divided. */
@unmanaged
export class Division {
  node: i32;
  /** The right child is the node after it. */
  left: i32;
  feature: i32;
  /** 1 for each bin on the right. */
  goesRight: Span<u8>;
}

@unmanaged
export class Leaf {
  value: f64;
  node: i32;
}

@unmanaged
export class Tree {
  features: Records<Feature>;
  featureCount: i32;
  /** One group for each stripe. */
  stripes: Records<Group>;
  stripeCount: i32;
  /** The groups that are searched: the stripes, or parts of them. */
  groups: Records<Group>;

  /** The first `trainingCount` rows are for training, and the rest for validation. */
  rowCount: i32;
  trainingCount: i32;
  /** A gradient and a hessian for each row: as doubles at first, and as a sum once the tree has started. */
  gradients: Span<v128>;
  /** Both null if the rows have equal weight. */
  weights: Span<f64>;
  counts: Span<f64>;
  /** For each block of rows, the weighted totals of the gradients' magnitudes and of the hessians. */
  magnitudes: Span<v128>;
  /** What 1 stands for in a sum, and the bits of its count. */
  gradientUnit: f64;
  hessianUnit: f64;
  countBits: i32;
  subsample: f64;
  seed: u32;

  /** Row numbers. Each shard has a stretch of them, in which each node has a range. */
  rows: Span<i32>;
  spareRows: Span<i32>;
  shardCount: i32;
  ranges: Records<Range>;
  maxNodes: i32;

  l1: f64;
  l2: f64;
  minGain: f64;
  minCount: f64;
  minHessian: f64;
  levelSmoothing: f64;

  searches: Records<Search>;
  /** The searches whose histograms are built from rows. */
  builtSearches: Span<i32>;
  builtCount: i32;
  /** Whether `buildShards` has summed their rows, into their own histograms and these. */
  shardsAreBuilt: bool;
  shardHistograms: Span<v128>;
  /** Thread t's is at SCANS_APART × t, so that no two share a cache line. */
  scans: Records<Scan>;

  divisions: Records<Division>;
  divisionCount: i32;

  leaves: Records<Leaf>;
  leafCount: i32;
  scores: Span<f64>;

  @inline rangeOf(node: i32, shard: i32): Range {
    return this.ranges.at(shard * this.maxNodes + node);
  }

  @inline gradientOf(sum: v128): f64 {
    return <f64>i64x2.extract_lane(sum, 0) * this.gradientUnit;
  }

  @inline hessianOf(sum: v128): f64 {
    return <f64>(i64x2.extract_lane(sum, 1) >>> this.countBits) * this.hessianUnit;
  }

  @inline wholeCountOf(sum: v128): i64 {
    return i64x2.extract_lane(sum, 1) & (((<i64>1) << this.countBits) - 1);
  }

  @inline countOf(sum: v128): f64 {
    return <f64>this.wholeCountOf(sum);
  }
}
