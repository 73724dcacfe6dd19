import { readFileSync } from "node:fs";
import { decisionTreeClassifier, decisionTreeRegressor } from "@ml/tree";
import { test, vi } from "vitest";
import {
  adaBoostClassifier,
  adaBoostRegressor,
  stackingClassifier,
  stackingRegressor,
  votingClassifier,
  votingRegressor,
} from "../../src/index.js";
import { expectClose } from "../helpers.js";

vi.setConfig({ testTimeout: 60_000 });

const fixture = JSON.parse(readFileSync(new URL("./fixtures/ensembles.json", import.meta.url), "utf8"));
const { X, targets } = fixture;
const first = X.slice(0, 40);
const outputsOf = (model) => (model.classes ? model.predictProba(first).data : model.predict(first));
const tree = (target, maxDepth) =>
  (target === "number" ? decisionTreeRegressor : decisionTreeClassifier)({ maxDepth });
const trees = (target) => [tree(target, 1), tree(target, 2)];

test.each(fixture.adaBoost)("AdaBoost matches scikit-learn: $target, $options", (expected) => {
  const { target, options, weighted } = expected;
  const learner =
    target === "number"
      ? adaBoostRegressor({ ...options, estimator: tree(target, 2) })
      : adaBoostClassifier(options);
  const model = learner.fit(X, targets[target], weighted ? { weights: fixture.weights } : {});
  for (const field of ["estimatorErrors", "estimatorWeights", "featureImportances"])
    expectClose(model[field], expected[field], 1e-6);
  expectClose(outputsOf(model), expected.outputs, 1e-6);
});

test.each(fixture.voting)(
  "voting matches scikit-learn: $target, $options",
  ({ target, options, outputs }) => {
    const voting = target === "number" ? votingRegressor : votingClassifier;
    expectClose(
      outputsOf(voting({ ...options, estimators: trees(target) }).fit(X, targets[target])),
      outputs,
      1e-6,
    );
  },
);

test.each(fixture.stacking)(
  "stacking matches scikit-learn: $target, $options",
  ({ target, options, outputs }) => {
    const stacking = target === "number" ? stackingRegressor : stackingClassifier;
    const learner = stacking({
      shuffle: false,
      ...options,
      estimators: trees(target),
      finalEstimator: tree(target, 2),
    });
    expectClose(outputsOf(learner.fit(X, targets[target])), outputs, 1e-6);
  },
);
