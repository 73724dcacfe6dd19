import { loadModel } from "@ml/core";
import { expect, test } from "vitest";
import { decisionTreeClassifier } from "../src/index.js";
import { column, expectClose, field, range } from "./explain/helpers.js";

function fittedAndLoaded(X, y) {
  const model = decisionTreeClassifier().fit(X, y);
  return [model, loadModel(JSON.stringify(model), [decisionTreeClassifier])];
}

test.each([
  ["timestamps", [0, 1, 2, 3].map((step) => 1.7e12 + step)],
  ["tiny values", [0, 1, 2, 3].map((step) => 1e-9 * step)],
  ["neighbouring doubles", [1, 1, 2, 2].map((step) => 1 + 2 ** -52 * step)],
  ["values whose sum overflows", [1, 1, 1.5, 1.5].map((step) => 1e308 * step)],
])("a threshold separates %s, also as printed", (_, x) => {
  for (const model of fittedAndLoaded(column(x), [0, 0, 1, 1])) {
    expect(model.predict(column(x))).toEqual([0, 0, 1, 1]);
    expect(field(model.nodes(), "count")).toEqual([4, 2, 2]);
    const [, sign, bound] = /(<=?) (\S+?):? /.exec(String(model));
    expect(x.map((value) => (sign === "<" ? value >= Number(bound) : value > Number(bound)))).toEqual([
      false,
      false,
      true,
      true,
    ]);
  }
});

test("a first split that gains nothing is still made", () => {
  const X = [
    [0, 0],
    [0, 1],
    [1, 0],
    [1, 1],
  ];
  for (const model of fittedAndLoaded(X, [0, 1, 1, 0])) {
    expect(model.rules()).toHaveLength(4);
    expect(model.predict(X)).toEqual([0, 1, 1, 0]);
  }
});

test("a constant column gives one leaf", () => {
  for (const model of fittedAndLoaded(column([5, 5, 5]), ["a", "b", "b"])) {
    expect(model.nodes()).toHaveLength(1);
    expectClose(model.predictProba([[5]]).data, [1 / 3, 2 / 3]);
  }
});

test("a tree of 12,000 alternating rows is grown, saved, loaded, described and pruned", () => {
  const X = column(range(12_000));
  const y = range(12_000).map((x) => x % 2);
  const [model, loaded] = fittedAndLoaded(X, y);
  expect(model.predict(X)).toEqual(y);
  expect(loaded.predict(X)).toEqual(y);
  expect(loaded.rules()).toHaveLength(12_000);
  expect(String(loaded).split("\n")).toHaveLength(23_999);
  expect(loaded.explain([11_999]).at(-1).prediction).toBe(1);
  expectClose(loaded.shap([[0], [6001]])[1].contributions.data, [-0.5, 0.5]);
  expect(loaded.pruningPath("ccpAlpha").at(-1)).toMatchObject({ splitCount: 11_999, impurity: 0 });
  expect(decisionTreeClassifier({ cp: 0.01 }).fit(X, y).nodes()).toHaveLength(1);
}, 300_000);
