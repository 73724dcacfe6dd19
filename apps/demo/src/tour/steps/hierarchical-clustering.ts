import { adjustedRandIndex, hierarchical } from "@ml/cluster";
import { pipeline, standardScaler } from "@ml/core";
import { clusterPlot, dendrogramPlot } from "@ml/plot";
import type { Outcome, Sizes } from "../outcome.js";
import { penguins } from "../samples/penguins.js";

export type Settings = { nClusters: number; linkage: "ward" | "average" | "complete" | "single" };

export function run({ nClusters, linkage }: Settings, { half }: Sizes): Outcome {
  const X = penguins.select("billLength", "billDepth", "flipperLength");

  const learner = pipeline({ scale: standardScaler(), tree: hierarchical({ nClusters, linkage }) });
  const { tree } = learner.fit(X).steps;

  return {
    figures: {
      "Rows in the smallest cluster": Math.min(...tree.sizes),
      // 1 if the clusters are the species, which the method never saw, and about 0 if they are unrelated.
      "Agreement with species": adjustedRandIndex(tree.labels, penguins.column("species")),
    },
    charts: [dendrogramPlot(tree, { k: nClusters, ...half }), clusterPlot(tree.labels, X, half)],
  };
}
