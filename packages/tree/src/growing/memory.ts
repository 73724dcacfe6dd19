import type { Schema } from "@ml/core";
import { maxFeatureCount, sampleSize } from "../binning/binPlan.js";
import { histogramBytes, histogramCapacity } from "./nodeSearch.js";

/** About how many bytes it takes to bin the rows and to grow trees on them. */
export function growingMemory(schema: Schema, rowCount: number, maxLeaves: number): number {
  const featureCount = maxFeatureCount(schema);
  const sample = 8 * sampleSize(rowCount) * schema.columns.length;
  const bins = 2 * rowCount * featureCount;
  const gradientsAndRows = 24 * rowCount;
  const histograms =
    histogramBytes(featureCount) * histogramCapacity(featureCount, Math.min(rowCount, maxLeaves)).slots;
  return Math.max(sample, bins + gradientsAndRows + histograms);
}
