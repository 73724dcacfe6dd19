import { expect, test, vi } from "vitest";
import { adaBoostClassifier, adaBoostRegressor } from "../../src/index.js";
import { column, expectClose, mean, range } from "../helpers.js";
import { probe, unweightedTree } from "./probes.js";

vi.setConfig({ testTimeout: 60_000 });

test("a perfect stump ends the fit with a finite weight", () => {
  const model = adaBoostClassifier().fit(column(range(4)), [0, 0, 1, 1]);
  expect(model.estimatorWeights).toEqual([1]);
  expect(model.predict(column(range(4)))).toEqual([0, 0, 1, 1]);
});

test("no stump beats chance on XOR", () => {
  const X = range(4).map((row) => [row >> 1, row & 1]);
  expect(() => adaBoostClassifier().fit(X, [0, 1, 1, 0])).toThrow(/no learner beats chance/);
});

test.each([5, 1e6])("everything stays finite at the learning rate %d", (learningRate) => {
  const X = column(range(30));
  const y = range(30).map((x) => (Math.floor(x / 10) + Number(x % 7 === 0)) % 3);
  const classifier = adaBoostClassifier({ learningRate, nEstimators: 200 }).fit(X, y);
  const regressor = adaBoostRegressor({ learningRate, nEstimators: 200, loss: "exponential" }).fit(X, y);
  const numbers = [classifier.predictProba(X).data, regressor.predict(X)];
  for (const model of [classifier, regressor]) numbers.push(model.estimatorWeights, model.featureImportances);
  expect(numbers.flatMap((values) => [...values]).every(Number.isFinite)).toBe(true);
});

// Predicting 0 gives a tenth of the rows the loss 1. So α = ln 9, and those rows get half of the weight.
const spikes = range(4000).map((row) => Number(row % 10 === 0));

test("a learner that takes weights gets them with mean 1", () => {
  const { learner, calls } = probe({ takesWeights: true, predict: () => 0 });
  const model = adaBoostRegressor({ estimator: learner }).fit(column(spikes), spikes);
  expectClose(calls[0].weights.slice(0, 2), [1, 1]);
  expectClose(calls[1].weights.slice(0, 2), [5, 5 / 9]);
  expectClose(model.estimatorWeights, [Math.log(9)]);
  expect(model.warnings).toEqual([expect.stringMatching(/1 of 50 members.*error of 0.5/)]);
  expect(model.featureImportances).toBeUndefined();
});

test.each([false, true])(
  "resampling draws the larger errors more often (takes weights: %s)",
  (takesWeights) => {
    const { learner, calls } = probe({ takesWeights, predict: () => 0 });
    adaBoostRegressor({ estimator: learner, resample: takesWeights }).fit(column(spikes), spikes);
    expect(calls.map(({ y, weights }) => [y.length, weights])).toEqual(range(2).map(() => [4000, undefined]));
    // Four standard errors of a share of 4,000 draws.
    expectClose([mean(calls[0].y), mean(calls[1].y)], [0.1, 0.5], 0.032);
  },
);

test("resampled stumps learn an interval, which no single stump can", () => {
  const X = column(range(90));
  const y = range(90).map((x) => (x >= 30 && x < 60 ? "in" : "out"));
  const model = adaBoostClassifier({ estimator: unweightedTree({ maxDepth: 1 }) }).fit(X, y);
  expect(model.predict(column([10, 45, 80]))).toEqual(["out", "in", "out"]);
});

test("a member that fails ends the fit, and those before it stay", () => {
  const before = ({ index }) => {
    if (index === 1) throw new Error("No luck.");
  };
  const { learner } = probe({ predict: () => 0, before });
  const model = adaBoostRegressor({ estimator: learner }).fit(column(spikes), spikes);
  expect(model.warnings).toEqual(["Stopped with 1 of 50 members: the next failed. No luck."]);
  expect([...model.predict([[1]])]).toEqual([0]);
});
