// What the kernels that grow a tree share.
//
// A "sum" is a vector of two 64-bit integers: the gradient in the first, and in the second the
// hessian above the row count. Integer addition is exact, so no sum depends on the order of the rows,
// the threads, or whether it came from subtracting one histogram from another.
import { Records, Span } from "@ml/core/kernels/span";
import { Feature } from "../binning/feature";
import { GrownTree, Node, Split } from "./nodes";

/** Features of one stripe that one task handles. */
@unmanaged
export class Group {
  start: i32;
  end: i32;
}

/** A node's part of `rows`, within one shard. */
@unmanaged
export class Range {
  /** The rows that the tree learns from, in ascending order. */
  start: i32;
  end: i32;
  /** Validation rows and rows left out of the sample: they follow the splits, and have no say in them. */
  passengerStart: i32;
  passengerEnd: i32;
}

/** A node whose split is to be found. */
@unmanaged
export class Search {
  node: Node;
  /** 1 for each feature that it may split on. */
  allowed: Span<u8>;
  /** One for each group of features. */
  splits: Records<Split>;
  /** Whether the next search is for its sibling, whose histogram still holds their parent's. */
  hasSibling: bool;
}

/** A row of bins whose cuts are to be tried. */
@unmanaged
export class Scan {
  node: Node;
  best: Split;
  sums: Span<v128>;
  binCount: i32;
  direction: i32;
  /** The node's own score. */
  parentScore: f64;
  /** For each cut, the most that it could gain. There is a place to spare before the first. */
  bounds: Span<f64>;
  /** Room for a category's sums in order, and for their sort keys. */
  sortedSums: Span<v128>;
  sortKeys: Span<i64>;
}

/** Some of a node's rows, one after another: a sum for each, and `width` bins from a group's first feature on. */
@unmanaged
export class Block {
  sums: Span<v128>;
  bins: Span<u8>;
  width: i32;
  rowCount: i32;
}

/** What one thread works in. */
@unmanaged
export class Scratch {
  scan: Scan;
  block: Block;
  /** Room for a block's rows. */
  gatheredSums: Span<v128>;
  gatheredBins: Span<u8>;
  /** What a row gets on the left, and on the right. */
  sideValues: Span<f64>;
}

/** The nodes that are being worked on. */
@unmanaged
export class Frontier {
  leafCount: i32;
  /** The ids of the nodes that have a split, and have not yet made it. The last is the next. */
  waiting: Span<i32>;
  waitingCount: i32;
  /** The ids of the nodes whose rows are to be divided, and about how many rows they have. */
  dividing: Span<i32>;
  dividingCount: i32;
  dividingRows: f64;
  searches: Records<Search>;
  searchCount: i32;
  /** The searches whose histograms are to be built from rows. */
  built: Span<i32>;
  builtCount: i32;
  builtRows: f64;
  /** Whether `buildShards` has summed those rows. */
  shardsAreBuilt: bool;
  /** The addresses of the histograms that no node has. */
  freeHistograms: Span<u32>;
  freeCount: i32;

  /** The searches from a built node's on. */
  @inline builtSearches(built: i32): Records<Search> {
    return this.searches.from(this.built[built]);
  }
}

/** The rows, the rules and the room in which one tree after another is grown. */
@unmanaged
export class Tree {
  grown: GrownTree;
  frontier: Frontier;
  /** One for each thread. */
  scratches: Records<Scratch>;

  features: Records<Feature>;
  featureCount: i32;
  /** One group for each stripe. */
  stripes: Records<Group>;
  stripeCount: i32;
  /** The groups that are searched: the stripes, or parts of them. */
  groups: Records<Group>;
  groupCount: i32;

  /** The first `trainingCount` rows are for training, and the rest for validation. */
  rowCount: i32;
  trainingCount: i32;
  /** Both null if the rows have equal weight. */
  weights: Span<f64>;
  counts: Span<f64>;
  /** For each block of rows, the weighted totals of the gradients' magnitudes and of the hessians. */
  magnitudes: Span<v128>;
  blockCount: i32;
  /** What 1 stands for in a sum, and the bits of its count. */
  gradientUnit: f64;
  hessianUnit: f64;
  countBits: i32;

  /** Row numbers. Each shard has a stretch of them, in which each node has a range. */
  rows: Span<i32>;
  spareRows: Span<i32>;
  /** See `partitionRows`. */
  packings: Span<v128>;
  shardCount: i32;
  ranges: Records<Range>;
  maxNodes: i32;
  /** For each built node, the sums of every shard but the first. */
  shardHistograms: Span<v128>;
  /** The most nodes whose rows are divided at once. */
  batchSize: i32;
  /** Whether the leaves need their own ranges of rows. */
  refitsLeaves: bool;

  /** As in src/growing/settings.ts. */
  maxDepth: f64;
  maxLeafNodes: f64;
  isBestFirst: bool;
  featuresPerNode: i32;
  subsample: f64;
  l1: f64;
  l2: f64;
  minGain: f64;
  minCount: f64;
  minHessian: f64;
  maxValue: f64;
  levelSmoothing: f64;
  learningRate: f64;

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
