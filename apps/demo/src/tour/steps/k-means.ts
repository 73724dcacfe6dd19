import { elbow, kMeans } from "@ml/cluster";
import { clusterPlot, elbowPlot } from "@ml/plot";
import type { Outcome, Sizes } from "../outcome.js";
import { blobs } from "../samples/blobs.js";

export type Settings = { nClusters: number; groups: number; spread: number };

export function run({ nClusters, groups, spread }: Settings, { half }: Sizes): Outcome {
  const X = blobs({ groups, spread });

  const model = kMeans({ nClusters }).fit(X);
  const search = elbow(X, { maxClusters: 10, nInit: 10 });

  return {
    figures: {
      Inertia: model.inertia,
      "Share explained": model.betweenSumOfSquares / model.totalSumOfSquares,
      "k at the elbow": search.suggestedK,
    },
    charts: [clusterPlot(model, X, half), elbowPlot(search, half)],
    printout: String(model.summary()),
    warnings: [...model.warnings, ...search.warnings],
  };
}
