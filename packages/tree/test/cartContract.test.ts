import { contractChecks } from "@ml/core/contract";
import { describe, test } from "vitest";
import { decisionTreeClassifier as classifier, decisionTreeRegressor as regressor } from "../src/index.js";

const usual = {
  types: [classifier, regressor],
  missing: "accepts",
  weights: "repeat",
  invariantTo: ["columns"],
};
const equivariant = { invariantTo: ["columns", "target"] };

describe.each([
  ["the default regressor", regressor(), equivariant],
  ["the default classifier", classifier(), {}],
  ["best-first growth by entropy", classifier({ criterion: "entropy", maxLeafNodes: 6 }), {}],
  ["a regressor pruned by cp", regressor({ cp: 0.01 }), equivariant],
  ["a classifier pruned by ccpAlpha", classifier({ ccpAlpha: 0.02 }), {}],
])("%s", (_, learner, traits) => {
  for (const { name, run } of contractChecks(learner, { ...usual, ...traits })) test(name, run, 120_000);
});
