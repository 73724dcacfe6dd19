import { decisionTreeClassifier, decisionTreeRegressor } from "@ml/tree";
import { expect, test, vi } from "vitest";
import { stackingClassifier, stackingRegressor, votingClassifier, votingRegressor } from "../../src/index.js";
import { column, expectClose, range } from "../helpers.js";
import { failing, probe } from "./probes.js";

vi.setConfig({ testTimeout: 60_000 });

const y = [0, 2, 4, 100];
const X = column(range(4));

test("hard voting gives the shares of the vote", () => {
  const estimators = { full: decisionTreeClassifier(), root: decisionTreeClassifier({ minSamplesSplit: 9 }) };
  const model = votingClassifier({ estimators, weights: [1, 3] }).fit(X, [..."abbb"]);
  expectClose(model.predictProba([[0]]).data, [0.25, 0.75]);
  expect(model.predict([[0]])).toEqual(["b"]);
});

test("a failed voter loses its weight, and is named", () => {
  const estimators = { bad: failing(() => true), mean: probe().learner, tree: decisionTreeRegressor() };
  const model = votingRegressor({ estimators, weights: [5, 1, 3] }).fit(X, y);
  expectClose(model.predict([[3]]), [(26.5 + 3 * 100) / 4]);
  expect(model.estimatorNames).toEqual(["mean", "tree"]);
  expect(model.warnings).toEqual([expect.stringMatching(/"bad" failed.*No luck/)]);
});

test("the final learner is fitted out of fold, and predicts from members fitted on all rows", () => {
  const final = probe({ predict: ([value]) => value });
  const estimators = { mean: probe().learner, bad: failing(({ index }) => index === 2) };
  const model = stackingRegressor({ estimators, finalEstimator: final.learner, cv: 2, shuffle: false }).fit(
    X,
    y,
  );
  expect(final.calls.map((call) => call.X)).toEqual([column([52, 52, 1, 1])]);
  expect([...model.predict([[0]])]).toEqual([26.5]);
  expect(model.warnings).toEqual([expect.stringMatching(/"bad" failed.*fold 1/)]);
});

test("a class missing from a training fold does not shift the columns", () => {
  const tree = decisionTreeClassifier();
  const fit = vi.fn(tree.fit);
  const learner = stackingClassifier({
    estimators: [tree],
    finalEstimator: { ...tree, options: {}, fit },
    shuffle: false,
  });
  const model = learner.fit(column([0, 5, 6, 10, 11]), [..."abbcc"]);
  expect([...fit.mock.calls[0][0].data]).toEqual([0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1]);
  expect(model.warnings).toEqual([expect.stringMatching(/missing from a training fold.*"a"/)]);
});

test("what is required or does not suit is named at once", () => {
  const estimators = [decisionTreeRegressor()];
  expect(() => votingRegressor()).toThrow(/estimators is required/);
  expect(() => stackingRegressor({ estimators })).toThrow(/finalEstimator is required/);
  expect(() => votingClassifier({ estimators })).toThrow(/estimators must be .*classifier/);
  expect(() => votingRegressor({ estimators, weights: [1, 2] })).toThrow(/2 values for 1 estimator/);
});
