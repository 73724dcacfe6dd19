import { contractChecks } from "@ml/core/contract";
import { describe, test } from "vitest";
import { knnClassifier, knnRegressor, nearestNeighbors } from "../src/index.js";

const traits = {
  types: [knnClassifier, knnRegressor, nearestNeighbors],
  missing: "refuses",
  weights: "none",
  // Rescaling one column changes the distances.
  invariantTo: [],
} as const;

describe.each([
  ["knnClassifier", knnClassifier(), traits],
  [
    "knnClassifier, weighted, by brute force",
    knnClassifier({ weights: "distance", metric: "manhattan", algorithm: "brute" }),
    { ...traits, threadedRows: 5000 },
  ],
  ["knnRegressor", knnRegressor(), { ...traits, invariantTo: ["target"] }],
  [
    "knnRegressor, weighted, by cosine",
    knnRegressor({ weights: "distance", metric: "cosine" }),
    { ...traits, threadedRows: 5000 },
  ],
  ["nearestNeighbors", nearestNeighbors(), traits],
] as const)("%s", (_, learner, options) => {
  for (const { name, run } of contractChecks(learner, options)) test(name, run);
});
