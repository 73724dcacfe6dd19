import { contractChecks } from "@ml/core/contract";
import { describe, test } from "vitest";
import { hierarchical, kMeans } from "../src/index.js";

const traits = { types: [kMeans, hierarchical], missing: "refuses", invariantTo: [] } as const;

describe.each([
  ["kMeans", kMeans(), "matter", 20_000],
  ["mini-batch kMeans", kMeans({ batchSize: 1024, nInit: 1 }), "matter", 20_000],
  ["Ward's linkage", hierarchical({ nClusters: 4 }), "none", 6000],
  ["single linkage", hierarchical({ linkage: "single", nClusters: 4 }), "none", 8000],
  ["average linkage", hierarchical({ linkage: "average", nClusters: 4 }), "none", 2600],
] as const)("%s", (_, learner, weights, threadedRows) => {
  for (const { name, run } of contractChecks(learner, { ...traits, weights, threadedRows })) test(name, run);
});
