import { imputer, loadModel, pipeline, Table } from "@ml/core";
import { contractChecks } from "@ml/core/contract";
import { describe, expect, test } from "vitest";
import { formulaClassifier, formulaRegressor, glm, lm } from "../../src/statistics/index.js";
import { data, expectClose, newRows } from "./reference.js";

const table = Table.fromColumns(data);
const traits = {
  missing: "refuses",
  weights: "repeat",
  threadedRows: 8000,
  invariantTo: ["columns", "target"],
};

describe("formulaRegressor", () => {
  for (const { name, run } of contractChecks(formulaRegressor(), { ...traits, types: [formulaRegressor] }))
    test(name, run);

  test("predicts y itself, and never learns from a copy of y in X", () => {
    const X = table.select("x", "b", "y");
    const model = formulaRegressor({ formula: "log(y) ~ ." }).fit(X, data.y);
    expectClose(model.predict(newRows), lm("log(y) ~ x + b", data).predict(newRows, { scale: "original" }));
    expect(model.regression.terms).toEqual(["x", "b"]);
  });

  test("works in a pipeline, with any family", () => {
    const model = formulaRegressor({ formula: "~ poly(x, 2) + gappy + offset(log(w))", family: "poisson" });
    const fitted = pipeline({ fill: imputer({ strategy: "constant", fillValue: 0 }), model }).fit(
      table.select("x", "gappy", "w"),
      data.count,
    );
    const filled = { ...data, gappy: data.gappy.map((value) => value ?? 0) };
    const expected = glm("count ~ poly(x, 2) + gappy + offset(log(w))", filled, {
      family: "poisson",
    }).fitted();
    expectClose(
      loadModel(JSON.stringify(fitted), [pipeline, imputer, formulaRegressor]).predict(table),
      expected,
    );
  });

  test("a bad formula throws at once", () => {
    expect(() => formulaRegressor({ formula: "~ a +" })).toThrow(/ends where/);
    expect(() => formulaRegressor({ formula: "abs(y) ~ a" })).toThrow(/cannot be undone/);
  });
});

describe("formulaClassifier", () => {
  // The contract's examples have three classes, of which this makes two.
  const learner = formulaClassifier();
  const merged = (y) =>
    y.shape ? { ...y, data: merged(y.data) } : y.map((label) => (label === 2 ? 0 : label));
  const onTwoClasses = Object.freeze({
    ...learner,
    fit: (X, y, options) => learner.fit(X, merged(y), options),
  });
  const checks = contractChecks(onTwoClasses, {
    ...traits,
    invariantTo: ["columns"],
    types: [formulaClassifier],
  });
  for (const { name, run } of checks.filter(({ name }) => !name.includes("labels"))) test(name, run);

  test("gives back the labels, with glm's probabilities", () => {
    const labels = data.won.map((won) => (won ? "won" : "lost"));
    const model = formulaClassifier({ formula: "~ x * z", link: "probit" }).fit(table, labels);
    const expected = glm("won ~ x * z", data, { family: "binomial", link: "probit" }).fitted();
    expect(model.classes).toEqual(["lost", "won"]);
    expectClose(
      model.predictProba(table).toArray(),
      Array.from(expected, (p) => [1 - p, p]),
    );
    expect(model.predict(table)).toEqual(Array.from(expected, (p) => (p > 0.5 ? "won" : "lost")));
    expect(() => learner.fit(table.select("x"), data.b)).toThrow(/has 3: "blue".* use logisticRegression/);
  });
});
