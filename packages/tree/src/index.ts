export { type BinnedRows, binRows } from "./binning/binnedRows.js";
export { type BinnedColumn, planBins } from "./binning/binPlan.js";
export { packTrees, unpackTrees } from "./format/savedTrees.js";
export { LEAF, type Trees, treeDepths } from "./format/trees.js";
export { type SplitRule, TreesBuilder } from "./format/treesBuilder.js";
export { HistogramGrower } from "./growing/histogramGrower.js";
export { growingMemory } from "./growing/memory.js";
export type { GrowthSettings, TrainingWeights } from "./growing/settings.js";
export { TreePredictor } from "./predicting/predictor.js";
