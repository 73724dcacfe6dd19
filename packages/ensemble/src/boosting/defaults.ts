// The options that are "auto". The rules were chosen on real tables; `npm run bench -- defaults` checks them.
import type { GradientBoostingOptions } from "./options.js";

export const DEFAULT_ROUNDS = 300;

export interface SizedOptions {
  readonly learningRate: number;
  readonly maxDepth: number;
  readonly minSamplesLeaf: number;
  readonly maxFeatures: number;
}

/** More rows bear a closer fit, and fewer rounds must each go further. */
function autoLearningRate(rowCount: number, rounds: number): number {
  const rate = 0.04 * Math.max(1, rowCount / 1000) ** 0.2 * Math.sqrt(DEFAULT_ROUNDS / rounds);
  // Rounding keeps the rate the same in every engine, whose powers may differ in the last bit.
  return Math.min(0.5, Number(rate.toPrecision(2)));
}

export function sizeOptions(
  options: GradientBoostingOptions,
  rowCount: number,
  columnCount: number,
): SizedOptions {
  const { nEstimators, learningRate, maxDepth, maxLeafNodes, minSamplesLeaf, maxFeatures } = options;
  const autoDepth = rowCount > 10_000 ? 8 : 6;
  return {
    learningRate: learningRate === "auto" ? autoLearningRate(rowCount, nEstimators) : learningRate,
    maxDepth:
      maxDepth === "auto" && maxLeafNodes === null
        ? autoDepth
        : typeof maxDepth === "number"
          ? maxDepth
          : Infinity,
    minSamplesLeaf:
      minSamplesLeaf === "auto" ? Math.max(1, Math.min(10, Math.floor(rowCount / 20))) : minSamplesLeaf,
    maxFeatures: maxFeatures === "auto" ? Math.max(0.4, Math.min(1, 4 / columnCount)) : maxFeatures,
  };
}
