import { describe, expect, test } from "vitest";
import { decisionTreeClassifier, decisionTreeRegressor } from "../src/index.js";
import { expectClose, field } from "./explain/helpers.js";
import rpart from "./fixtures/rpart.json";
import scikitLearn from "./fixtures/scikitLearn.json";

const learnerFor = (target) => (target === "number" ? decisionTreeRegressor : decisionTreeClassifier);
const outputs = (model, X) => (model.task === "regression" ? model.predict(X) : model.predictProba(X).data);
const SLOW = { timeout: 60_000 };

describe.each(scikitLearn.cases)("scikit-learn: $name", SLOW, (reference) => {
  const { target, options, missing, weighted } = reference;
  const X = missing ? scikitLearn.gappy : scikitLearn.X;
  const weights = weighted ? scikitLearn.weights : undefined;
  const fit = (more) =>
    learnerFor(target)({ ...options, ...more }).fit(X, scikitLearn.targets[target], { weights });

  function expectTree(model, expected) {
    const nodes = model.nodes();
    expect(field(nodes, "column")).toEqual(expected.columns.map((at) => (at < 0 ? null : `x${at}`)));
    expect(field(nodes, "count")).toEqual(expected.counts);
    expectClose(field(nodes, "weight"), expected.weights);
    expectClose(field(nodes, "impurity"), expected.impurities);
    expectClose(outputs(model, [...X.slice(0, 60), ...scikitLearn.heldOut]), expected.outputs);
    expectClose(model.featureImportances, expected.importances);
  }

  test("the tree", () => expectTree(fit(), reference.whole));

  test("the pruned tree", () => expectTree(fit({ ccpAlpha: reference.ccpAlpha }), reference.pruned));

  test("the pruning path", () => {
    const path = fit().pruningPath("ccpAlpha").reverse();
    expectClose(field(path, "ccpAlpha"), reference.path.alphas);
    expectClose(field(path, "impurity"), reference.path.impurities);
  });
});

describe.each(rpart.cases)("rpart: $name", SLOW, (reference) => {
  const { target, columns, minsplit, minbucket, split, weighted } = reference;
  const { data } = rpart;
  const X = data.a.map((_, row) => Object.fromEntries(columns.map((name) => [name, data[name][row]])));
  const learner = learnerFor(target)({
    minSamplesSplit: minsplit,
    minSamplesLeaf: minbucket,
    ...(split === "information" && { criterion: "entropy" }),
  });
  const fit = (cp) =>
    learner.with({ cp }).fit(X, data[target], { weights: weighted ? data.weight : undefined });

  test.each(reference.pruned)("the tree at cp $cp", (expected) => {
    const model = fit(expected.cp);
    expect(field(model.nodes(), "count").sort((a, b) => a - b)).toEqual(expected.counts);
    expectClose(outputs(model, X).slice(0, expected.outputs.length), expected.outputs);
  });

  test("the CP table", () => {
    const path = fit(null).pruningPath();
    for (const [name, expected] of Object.entries(reference.path)) expectClose(field(path, name), expected);
  });
});
