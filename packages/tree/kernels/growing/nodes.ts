// A tree as it is grown, and as TypeScript reads it afterwards.
import { Records, Span } from "@ml/core/kernels/span";

/** The 32-bit words in a set of bins. */
export const BIN_SET_WORDS: i32 = 8;

/** The best split that some features offer a node. */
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
  /** A bit for each bin on the right. */
  rightBins: Span<u32>;
  /** Fills the cache line, since its neighbours are written by other threads. */
  padding: i64;

  copyFrom(other: Split): void {
    this.gain = other.gain;
    this.leftValue = other.leftValue;
    this.rightValue = other.rightValue;
    this.leftCount = other.leftCount;
    this.rightCount = other.rightCount;
    this.feature = other.feature;
    this.bin = other.bin;
    this.missingGoesRight = other.missingGoesRight;
    for (let word = 0; word < BIN_SET_WORDS; word++) this.rightBins[word] = other.rightBins[word];
  }
}

@unmanaged
export class Node {
  value: f64;
  count: f64;
  /** The limits on the values in and below it, which keep the tree monotone. */
  lowest: f64;
  highest: f64;
  /** Its place among the nodes, and its left child's: 0 until it is split. The right child follows the left. */
  id: i32;
  left: i32;
  depth: i32;
  /** It follows from the path to the node, so what the node draws does not depend on the order of growth. */
  seed: u32;
  /** Null if it has none. */
  histogram: Span<v128>;
  split: Split;
  /** Whether its range is where its rows end up. */
  hasRows: bool;

  @inline bounded(value: f64): f64 {
    if (value < this.lowest) return this.lowest;
    return value > this.highest ? this.highest : value;
  }
}

/** The tree of one output: what it learns from, and what comes of it. */
@unmanaged
export class GrownTree {
  /** A gradient and a hessian for each row: as doubles at first, and as a sum once the tree has started. */
  gradients: Span<v128>;
  /** Each row's score, to which the tree adds. */
  scores: Span<f64>;
  seed: u32;
  nodeCount: i32;
  /** Children come after their parents. Each node has the split and the set of bins of the same number. */
  nodes: Records<Node>;
  splits: Records<Split>;
  rightBins: Span<u32>;

  addNode(depth: i32, seed: u32, value: f64, count: f64): Node {
    const id = this.nodeCount++;
    const node = this.nodes.at(id);
    node.value = value;
    node.count = count;
    node.id = id;
    node.left = 0;
    node.depth = depth;
    node.seed = seed;
    node.histogram = changetype<Span<v128>>(0);
    node.split = this.splits.at(id);
    node.split.rightBins = this.rightBins.from(id * BIN_SET_WORDS);
    node.hasRows = false;
    return node;
  }

  /** Side 0 is the left. */
  @inline childOf(node: Node, side: i32): Node {
    return this.nodes.at(node.left + side);
  }
}
