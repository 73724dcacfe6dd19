import { oneHotEncoder, pipeline } from "@ml/core";
import { expect, test } from "vitest";
import { gradientBoostingClassifier, gradientBoostingRegressor } from "../src/index.js";
import { column, exact, expectClose, range, reloaded } from "./helpers.js";

test.each([
  ["timestamps", [0, 1, 2, 3].map((step) => 1.7e12 + step)],
  ["tiny values", [0, 1, 2, 3].map((step) => 1e-9 * step)],
  ["neighbouring doubles", [1, 1, 2, 2].map((step) => 1 + 2 ** -52 * step)],
  ["huge values", [1, 1, 1.5, 1.5].map((step) => 1e308 * step)],
  ["huge values of both signs", [-1.7e308, -1.7e308, 1.7e308, 1.7e308]],
  ["the smallest doubles", [-0, 0, Number.MIN_VALUE, Number.MIN_VALUE]],
])("thresholds part %s", (_, x) => {
  const model = gradientBoostingClassifier({ minSamplesLeaf: 1 }).fit(column(x), [0, 0, 1, 1]);
  for (const copy of [model, reloaded(model)]) {
    expect(copy.predict(column(x))).toEqual([0, 0, 1, 1]);
    expect(copy.predict(range(16_000).map((row) => [x[row % 4]])).slice(-4)).toEqual([0, 0, 1, 1]);
  }
});

test("with no split to make, it predicts the classes' shares and says so", () => {
  const model = gradientBoostingClassifier().fit(column([5, 5, 5]), ["a", "b", "b"]);
  expectClose(model.predictProba([[5]]).data, [1 / 3, 2 / 3]);
  expect(model.warnings).toEqual([expect.stringMatching(/No split was possible/)]);
});

test("a very deep tree needs no stack, to grow, save or predict", () => {
  // Each target is four times the last, so every split peels off the greatest.
  const x = range(250);
  const y = x.map((value) => 4 ** value);
  const model = gradientBoostingRegressor({ ...exact, maxDepth: null }).fit(column(x), y);
  expect(reloaded(model).predict([[249]])[0] / y[249]).toBeCloseTo(1, 9);

  const alternating = x.map((value) => value % 2);
  const deep = gradientBoostingRegressor({ ...exact, maxDepth: null }).fit(column(x), alternating);
  expectClose(reloaded(deep).predict(column(x)), alternating);
});

test("a split of missing from present survives saving", () => {
  const model = gradientBoostingRegressor(exact).fit(column([1, 2, 3, NaN, NaN, NaN]), [0, 0, 0, 6, 6, 6]);
  for (const copy of [model, reloaded(model)]) expectClose(copy.predict(column([1, 1e308, NaN])), [0, 0, 6]);
});

test("thirty rows give a model under the defaults, and no NaN under extreme options", () => {
  const X = column(range(30));
  const y = range(30).map((value) => value >= 15);
  expect(gradientBoostingClassifier().fit(X, y).predict(X)).toEqual(y);
  const extreme = gradientBoostingClassifier({ ...exact, nEstimators: 200, minChildWeight: 0 }).fit(X, y);
  expect(extreme.predict(X)).toEqual(y);
  expect([...extreme.predictProba(X).data, ...extreme.lossHistory.training].every(Number.isFinite)).toBe(
    true,
  );
});

test("a limit that allows no split is named", () => {
  const model = gradientBoostingRegressor({ minSamplesLeaf: 20 }).fit(column(range(30)), range(30));
  expect(model.warnings[0]).toMatch(/minSamplesLeaf \(20, with 30 rows\)/);
  expectClose(model.predict([[3]]), [14.5]);
});

test("early stopping keeps the best round, also in the saved model", () => {
  const options = { ...exact, nEstimators: 50, learningRate: 0.5, maxDepth: 1, nIterNoChange: 3 };
  const validation = { X: column([0, 1]), y: [1, 7] };
  const model = gradientBoostingRegressor(options).fit(column([0, 0, 1, 1]), [0, 0, 8, 8], { validation });
  for (const copy of [model, reloaded(model)]) {
    expect(copy.nEstimators).toBe(2);
    expectClose(copy.predict(validation.X), [1, 7]);
    expectClose(copy.lossHistory.validation, [1, 0, 0.25, 0.5625, 0.765625]);
  }
});

test("new records are matched by name, and their categories are not renumbered", () => {
  const records = range(60).map((row) => ({
    age: 20 + (row % 7),
    colour: ["red", "blue", "green"][row % 3],
  }));
  const y = records.map(({ colour }) => (colour === "red" ? 9 : 0));
  const model = pipeline({ encode: oneHotEncoder(), model: gradientBoostingRegressor(exact) }).fit(
    records,
    y,
  );
  expectClose(model.predict([{ colour: "red", age: 22 }]), [9]);
  const warnings = [];
  expectClose(
    model.predict([{ colour: "pink", age: 22 }], { onWarning: (text) => warnings.push(text) }),
    [0],
  );
  expect(warnings).toEqual(['In column "colour", not seen in training: "pink".']);
  expect(() => model.predict([{ colour: "red" }])).toThrow(/"age"/);
});
