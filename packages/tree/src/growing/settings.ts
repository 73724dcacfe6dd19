/** How a tree may grow. Values and gains are in the units of the gradients. */
export interface GrowthSettings {
  /** Infinity for no limit. */
  readonly maxDepth: number;
  /** Infinity for no limit. With one, the split of greatest gain is always made next. */
  readonly maxLeafNodes: number;
  readonly minSamplesLeaf: number;
  /** The least sum of hessians in a leaf. */
  readonly minHessian: number;
  readonly minGain: number;
  readonly l1: number;
  readonly l2: number;
  /** The greatest magnitude of a leaf's value. */
  readonly maxValue: number;
  /** The chance that a row is in a tree's sample. */
  readonly subsample: number;
  /** The share of the features that each node may choose from. */
  readonly maxFeatures: number;
  /** For each column: 1 if the output may only rise with it, -1 if it may only fall, or 0. */
  readonly directions: readonly number[];
  /** How many rows' worth of the node's mean is mixed into a level's, when levels are put in order. */
  readonly levelSmoothing: number;
  /** The share of a tree's output that is added to the scores. */
  readonly learningRate: number;
  /** Whether the leaves' values are worked out anew from their rows. */
  readonly refitsLeaves: boolean;
  /** How many trees of a round do not depend on each other. */
  readonly outputCount: number;
}

/** The rows that trees learn from: the first `count` of the binned rows. */
export interface TrainingWeights {
  readonly count: number;
  /** Positive. Undefined if all are 1. */
  readonly weights: Float64Array | undefined;
  /** How many rows each stands for, where that is not 1. */
  readonly repeats: Float64Array | undefined;
}
