import type { GradientBoostingOptions } from "./options.js";

export interface SizedOptions {
  readonly learningRate: number;
  readonly maxDepth: number;
  readonly minSamplesLeaf: number;
  readonly maxFeatures: number;
}

/** The options that are "auto", chosen for the size of the data. */
export function sizeOptions(
  options: GradientBoostingOptions,
  rowCount: number,
  columnCount: number,
): SizedOptions {
  const { learningRate, maxDepth, maxLeafNodes, minSamplesLeaf, maxFeatures } = options;
  const autoDepth = maxLeafNodes === null ? 6 : Infinity;
  return {
    learningRate: learningRate === "auto" ? 0.1 : learningRate,
    maxDepth: maxDepth === "auto" ? autoDepth : (maxDepth ?? Infinity),
    minSamplesLeaf:
      minSamplesLeaf === "auto" ? Math.max(1, Math.min(20, Math.floor(rowCount / 20))) : minSamplesLeaf,
    maxFeatures: maxFeatures === "auto" ? 1 : maxFeatures,
  };
}
export const TUNE = { minLevelCount: 5, levelSmoothing: 10 };
