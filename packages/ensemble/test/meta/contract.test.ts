import { pipeline, standardScaler } from "@ml/core";
import { contractChecks } from "@ml/core/contract";
import { decisionTreeClassifier, decisionTreeRegressor } from "@ml/tree";
import { describe, test } from "vitest";
import {
  adaBoostClassifier,
  adaBoostRegressor,
  baggingClassifier,
  baggingRegressor,
  stackingClassifier,
  stackingRegressor,
  votingClassifier,
  votingRegressor,
} from "../../src/index.js";
import { unweightedTree } from "./probes.js";

const types = [
  ...[adaBoostClassifier, baggingClassifier, stackingClassifier, votingClassifier, decisionTreeClassifier],
  ...[adaBoostRegressor, baggingRegressor, stackingRegressor, votingRegressor, decisionTreeRegressor],
  ...[pipeline, standardScaler],
];
// The ensembles start no threads of their own, so a few rows will do.
const usual = { types, missing: "accepts", weights: "matter", invariantTo: ["columns"], threadedRows: 2000 };
const equivariant = { invariantTo: ["columns", "target"] };
const repeat = { weights: "repeat" };
const classifiers = [1, 3].map((maxDepth) => decisionTreeClassifier({ maxDepth }));
const regressors = [1, 3].map((maxDepth) => decisionTreeRegressor({ maxDepth }));

describe.each([
  ["baggingClassifier", baggingClassifier({ oobScore: true }), {}],
  ["baggingRegressor", baggingRegressor(), equivariant],
  [
    "bagged pipelines, without replacement",
    baggingRegressor({
      estimator: pipeline({ scale: standardScaler(), model: regressors[1] }),
      bootstrap: false,
      maxSamples: 0.7,
      oobScore: true,
    }),
    { invariantTo: [] },
  ],
  ["adaBoostClassifier", adaBoostClassifier(), repeat],
  ["adaBoostRegressor", adaBoostRegressor({ nEstimators: 8 }), equivariant],
  [
    "AdaBoost by resampling",
    adaBoostClassifier({ estimator: unweightedTree({ maxDepth: 2 }), nEstimators: 8 }),
    {},
  ],
  ["votingClassifier", votingClassifier({ estimators: classifiers, weights: [1, 2] }), repeat],
  [
    "soft voting without weights",
    votingClassifier({ estimators: [classifiers[0], unweightedTree({ maxDepth: 3 })], voting: "soft" }),
    { weights: "none" },
  ],
  ["votingRegressor", votingRegressor({ estimators: regressors }), { ...repeat, ...equivariant }],
  [
    "stackingClassifier",
    stackingClassifier({ estimators: classifiers, finalEstimator: baggingClassifier() }),
    {},
  ],
  [
    "stackingRegressor",
    stackingRegressor({
      estimators: regressors,
      finalEstimator: regressors[1],
      passthrough: true,
      shuffle: true,
    }),
    {},
  ],
])("%s", (_, learner, traits) => {
  for (const { name, run } of contractChecks(learner, { ...usual, ...traits })) test(name, run, 120_000);
});
