import { imputer, oneHotEncoder, pipeline, standardScaler } from "@ml/core";
import { contractChecks } from "@ml/core/contract";
import { describe, test } from "vitest";
import {
  gradientBoostingClassifier as classifier,
  gradientBoostingRegressor as regressor,
} from "../src/index.js";

const types = [classifier, regressor, imputer, oneHotEncoder, pipeline, standardScaler];
const usual = { types, missing: "accepts", weights: "repeat", invariantTo: ["columns"] };
const equivariant = { invariantTo: ["columns", "target"] };
const few = { nEstimators: 15, learningRate: 0.3 };

describe.each([
  ["the default regressor", regressor(), equivariant],
  ["the default classifier", classifier(), {}],
  ["absolute error", regressor({ ...few, loss: "absoluteError" }), equivariant],
  ["Huber", regressor({ ...few, loss: "huber" }), equivariant],
  ["a quantile", regressor({ ...few, loss: "quantile", quantile: 0.7 }), equivariant],
  [
    "best-first trees with balanced classes",
    classifier({ ...few, maxLeafNodes: 6, classWeight: "balanced" }),
    {},
  ],
  [
    "sampling and early stopping",
    regressor({ ...few, subsample: 0.7, maxFeatures: 0.6, earlyStopping: true }),
    { ...equivariant, weights: "matter" },
  ],
  ["a pipeline", pipeline({ scale: standardScaler(), encode: oneHotEncoder(), model: classifier(few) }), {}],
])("%s", (_, learner, traits) => {
  for (const { name, run } of contractChecks(learner, { ...usual, ...traits })) test(name, run, 120_000);
});
