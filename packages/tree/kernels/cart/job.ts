// What the kernels that grow a tree with exact splits share. A task grows one whole tree.
import { uniformAt } from "@ml/core/kernels/hash";
import { Records, Span } from "@ml/core/kernels/span";
import { RankedColumns } from "./ranks";

/** The Gini index of two classes is twice the variance of 0 and 1, so they use that quicker scan. */
export const VARIANCE: i32 = 0;
export const GINI: i32 = 1;
export const ENTROPY: i32 = 2;

/** Gains are compared in steps of this share of the node's impurity, so that rounding cannot break a tie. */
const GAIN_STEP: f64 = 1.07e-10;
/** A side lighter than this share of its node is lost in the rounding of the node's sums. */
export const LEAST_SHARE: f64 = 1e-12;

@unmanaged
export class CartNode {
  weight: f64;
  count: f64;
  mean: f64;
  /** The impurity, times the weight. */
  risk: f64;
  /** The best split: its fall in risk, and its threshold or where its set of levels begins. */
  gain: f64;
  threshold: f64;
  /** -1 if there is none. */
  column: i32;
  /** For numbers, the last rank on the left and the first on the right. */
  rank: i32;
  nextRank: i32;
  /** The left child, once the split is made; the right is the next node. */
  left: i32;
  /** Its stretch of the rows. */
  start: i32;
  end: i32;
  depth: i32;
  missingGoesRight: bool;
}

/** One tree, in the arrays of src/format/trees.ts, numbered from 0. */
@unmanaged
export class CartOutput {
  seed: u32;
  nodeCount: i32;
  column: Span<i32>;
  left: Span<i32>;
  threshold: Span<f64>;
  missingGoesRight: Span<u8>;
  value: Span<f64>;
  size: Span<f64>;
  /** Null unless wanted. */
  count: Span<f64>;
  risk: Span<f64>;
  /** For each leaf, the target of one of its rows, drawn by weight. Null unless wanted. */
  draws: Span<f64>;
  /** 1 for each row in the tree's sample. */
  isSampled: Span<u8>;
  /** Each column's total gain. */
  gains: Span<f64>;
  codeSets: Span<u32>;
  /** More than the job's `codeSetRoom` if they did not fit. */
  codeSetLength: i32;
  /** The mixtures that are not pure. Only their ends are listed. */
  mixtureCount: i32;
  shareEnds: Span<i32>;
  shareClasses: Span<i32>;
  shareValues: Span<f64>;
}

@unmanaged
export class CartJob {
  columns: RankedColumns;
  /** For classes, their numbers. */
  targets: Span<f64>;
  /** 0 for regression. */
  classCount: i32;
  criterion: i32;
  weights: Span<f64>;
  /** How many rows each counts as. Null if all count as 1. */
  counts: Span<f64>;

  maxDepth: i32;
  /** 0 for no limit. */
  maxLeaves: i32;
  minSplitCount: f64;
  minLeafCount: f64;
  /** As a share of the weight of the tree's sample. */
  minGain: f64;
  featuresPerNode: i32;
  shufflesFeatures: bool;
  /** Extremely randomised trees: one random cut for each column. */
  cutsAtRandom: bool;
  /** Nodes with fewer rows sort them anew, and do not keep each column's list in order. */
  minListedRows: i32;

  /** The strata of the bootstrap: stratum s has `strataRows[strataEnds[s - 1]..strataEnds[s]]`. None if it is 0. */
  strataCount: i32;
  strataEnds: Span<i32>;
  strataRows: Span<i32>;
  /** The running total of the weights along each stratum. Null if they are equal. */
  runningWeights: Span<f64>;
  drawsPerStratum: i32;

  codeSetRoom: i32;
  outputs: Records<CartOutput>;
  /** One for each thread. */
  growers: Records<Grower>;
}

/** One thread's working state. */
@unmanaged
export class Grower {
  /** The node being searched is summed up by these. */
  bestStep: f64;
  gainStep: f64;
  /** What a gain must exceed to be the best so far. */
  bar: f64;
  minGain: f64;
  job: CartJob;
  output: CartOutput;
  node: CartNode;
  drawCount: i32;

  nodes: Records<CartNode>;
  nodeCount: i32;
  /** The nodes that have a split and await it: a stack, or a heap by gain if the leaves are limited. */
  waiting: Span<i32>;
  waitingCount: i32;

  /** The sample's rows. Each node's stretch is in ascending order. */
  rows: Span<i32>;
  /** For each column, `rowCount` places for the same rows as sorted entries. Null if there are no such lists. */
  lists: Span<i64>;
  /**
   * For each row: its weight in this tree, and that times its target's distance from its node's mean.
   * Gini and entropy have the class in second place, plus 2⁵², which leaves it in the low bits.
   */
  moments: Span<v128>;
  goesRight: Span<u8>;
  entries: Span<i64>;
  spareEntries: Span<i64>;
  sortCounts: Span<i32>;
  featureOrder: Span<i32>;

  /** The classes in the node, and each class's weight there. */
  presentClasses: Span<i32>;
  presentCount: i32;
  classTotals: Span<f64>;
  /** For each class, its weight on the left and right of a cut, and the criterion's terms for them. */
  sides: Span<v128>;
  terms: Span<v128>;

  /** Room for a tally of each level, and two more; and for each level's rank, place in order and side. */
  tallies: Span<f64>;
  levelRanks: Span<i32>;
  levelOrder: Span<i64>;
  levelSides: Span<u8>;
  /** Keeps the next thread's state out of these cache lines. */
  padding: v128;
  morePadding: v128;
  lastPadding: v128;

  @inline random(): f64 {
    return uniformAt(this.output.seed, this.drawCount++);
  }

  @inline weightOf(row: i32): f64 {
    return this.moments.from(row).as<f64>()[0];
  }

  /** For Gini and entropy. */
  @inline classOf(row: i32): i32 {
    return this.moments.from(row).as<i32>()[2];
  }

  @inline countOf(row: i32): f64 {
    return this.job.counts ? this.job.counts[row] : 1;
  }

  /** Before a search, any split will do, even one that gains nothing: the next may gain all. */
  @inline beginSearch(): void {
    this.gainStep = GAIN_STEP * this.node.risk;
    this.bestStep = -1;
    this.bar = f64.NEGATIVE_INFINITY;
  }

  /** Makes this gain the one to beat, if it is a step above the last. */
  @inline improves(gain: f64): bool {
    const step = nearest(max(gain, 0) / this.gainStep);
    if (!(step > this.bestStep)) return false;
    this.bestStep = step;
    this.bar = (step + 0.25) * this.gainStep;
    this.node.gain = max(gain, 0);
    return true;
  }
}
