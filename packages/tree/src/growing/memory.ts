import type { Schema } from "@ml/core";
import { maxFeatureCount, sampleSize } from "../binning/binPlan.js";
import { BIN_SET_WORDS, FEATURE_STRIDE, Node, Split } from "../generated/grow.js";

const HISTOGRAM_BUDGET = 32 * 2 ** 20;
const MAX_BATCH = 32;
/** For the gradients and nodes of trees that grow at the same time. */
const LANE_BUDGET = 32 * 2 ** 20;

export const histogramBytes = (featureCount: number): number => 16 * FEATURE_STRIDE * featureCount;

export const affordableHistograms = (featureCount: number): number =>
  Math.floor(HISTOGRAM_BUDGET / histogramBytes(featureCount));

/** How many histograms each of `treeCount` trees may keep, and the most nodes that it may split at once. */
export function histogramCapacity(
  featureCount: number,
  maxLeaves: number,
  treeCount = 1,
): { slots: number; batchSize: number } {
  const affordable = Math.max(8, Math.floor(affordableHistograms(featureCount) / treeCount));
  const batchSize = Math.min(MAX_BATCH, Math.ceil(maxLeaves / 2), affordable >> 2);
  return { slots: Math.min(affordable, Math.ceil(maxLeaves / 2) + 2 * batchSize), batchSize };
}

const laneBytes = (rowCount: number, maxLeaves: number) =>
  16 * rowCount + 2 * maxLeaves * (Node.byteLength + Split.byteLength + 4 * BIN_SET_WORDS);

/** How many trees' gradients and nodes may be held at once. */
export const affordableLanes = (rowCount: number, maxLeaves: number): number =>
  Math.floor(LANE_BUDGET / laneBytes(rowCount, maxLeaves));

/** About how many bytes it takes to bin the rows and to grow trees on them. */
export function growingMemory(schema: Schema, rowCount: number, maxLeaves: number): number {
  const featureCount = maxFeatureCount(schema);
  const leafCount = Math.min(rowCount, maxLeaves);
  const sample = 8 * sampleSize(rowCount) * schema.columns.length;
  const binsAndRows = (2 * featureCount + 8) * rowCount;
  const histograms = histogramBytes(featureCount) * histogramCapacity(featureCount, leafCount).slots;
  return Math.max(sample, binsAndRows + laneBytes(rowCount, leafCount) + histograms);
}
