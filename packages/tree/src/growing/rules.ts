// What every tree of a fit has in common: the rows, their weights and the settings, as the kernels take them.
import { type Arena, sum } from "@ml/core/authoring";
import type { BinnedRows } from "../binning/binnedRows.js";
import { MEASURED_ROWS } from "../generated/grow.js";
import { MIN_LEVEL_ROWS } from "../rareLevels.js";
import { rowCountsOf } from "../rowCounts.js";
import type { GrowthSettings, TrainingWeights } from "./settings.js";

const MAX_COUNT_BITS = 27;

/** Counts must stay within the bits that a sum has for them. */
function rowCounts({ count, repeats }: TrainingWeights): Float64Array {
  const most = Math.max(1, Math.floor(2 ** MAX_COUNT_BITS / count));
  return repeats ? rowCountsOf(repeats, most) : new Float64Array(count).fill(1);
}

function constrainFeatures({ features, plan }: BinnedRows, settings: GrowthSettings): void {
  for (const [index, binned] of plan.entries()) {
    const feature = features.at(index);
    const trustsRareLevels = "levelBins" in binned && binned.trustsRareLevels;
    feature.direction = settings.directions[binned.column];
    feature.minLevelCount = trustsRareLevels ? 1 : Math.min(settings.minSamplesLeaf, MIN_LEVEL_ROWS);
  }
}

/** For each subset of a vector's four 32-bit lanes, the places of its bytes. */
function lanePackings(): Uint8Array {
  const packings = new Uint8Array(16 * 16);
  for (let subset = 0; subset < 16; subset++) {
    for (let byte = 0, place = 16 * subset; byte < 16; byte++)
      if (subset & (1 << (byte >> 2))) packings[place++] = byte;
  }
  return packings;
}

/** Fields of the kernels' `Tree`. */
export type Rules = ReturnType<typeof uploadRules>;

export function uploadRules(
  arena: Arena,
  data: BinnedRows,
  training: TrainingWeights,
  settings: GrowthSettings,
) {
  const { maxDepth, maxLeafNodes, minSamplesLeaf, maxFeatures, maxValue, learningRate } = settings;
  const { l1, l2, minGain, minHessian, subsample, levelSmoothing } = settings;
  const { count, weights } = training;
  const counts = weights && rowCounts(training);
  const totalCount = counts ? sum(counts) : count;
  constrainFeatures(data, settings);
  return {
    ...{ maxDepth, maxLeafNodes, maxValue, l1, l2, minGain, minHessian, subsample, levelSmoothing },
    learningRate,
    minCount: minSamplesLeaf,
    // Without a limit on leaves the order of splits does not matter.
    isBestFirst: maxLeafNodes < 2 ** maxDepth,
    maxNodes: 2 * Math.min(2 ** maxDepth, maxLeafNodes, count, Math.ceil(totalCount / minSamplesLeaf)),
    refitsLeaves: settings.refitsLeaves,
    features: data.features,
    featureCount: data.plan.length,
    featuresPerNode: Math.ceil(maxFeatures * data.plan.length - 1e-9) || 1,
    packings: arena.copy(Float64Array, new Float64Array(lanePackings().buffer)),
    rowCount: data.rowCount,
    trainingCount: count,
    blockCount: Math.ceil(count / MEASURED_ROWS),
    countBits: 32 - Math.clz32(totalCount),
    ...(counts && { weights: arena.copy(Float64Array, weights), counts: arena.copy(Float64Array, counts) }),
  };
}
