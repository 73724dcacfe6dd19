import { loadModel, oneHotEncoder, pipeline, standardScaler } from "@ml/core";
import { decisionTreeClassifier, decisionTreeRegressor } from "@ml/tree";
import { expect, test, vi } from "vitest";
import { baggingClassifier, baggingRegressor } from "../../src/index.js";
import { column, expectClose, mean, range } from "../helpers.js";
import { failing, probe } from "./probes.js";

vi.setConfig({ testTimeout: 60_000 });

const y = range(20);
const X = column(y);

test("the result is the members' mean, and out of bag that of those that did not draw the row", () => {
  const { learner, calls } = probe();
  const model = baggingRegressor({ estimator: learner, nEstimators: 30, oobScore: true }).fit(X, y);
  const meanOf = (some) => mean(some.map((call) => mean(call.y)));
  const expected = y.map((row) => meanOf(calls.filter((call) => !call.y.includes(row))));
  expectClose(model.predict([[0]]), [meanOf(calls)]);
  expectClose(model.oobPrediction, expected);
  const variance = (20 ** 2 - 1) / 12;
  expectClose([model.oobScore], [1 - mean(expected.map((value, row) => (value - row) ** 2)) / variance]);
});

test.each([
  ["the default tree", null],
  ["a given tree", decisionTreeRegressor({ maxDepth: 2 })],
])("equal columns are equally important, with %s", (_, estimator) => {
  const twins = y.map((value) => [value, value]);
  expect(decisionTreeRegressor({ seed: 5 }).fit(twins, y).featureImportances).toEqual([1, 0]);
  const { featureImportances } = baggingRegressor({ estimator, nEstimators: 400 }).fit(twins, y);
  // A tree's share lies between 0 and 1, so the mean of 400 has a standard error of at most 0.025.
  expect(Math.abs(featureImportances[0] - 0.5)).toBeLessThan(0.1);
});

test("rows that are never out of bag are missing, and are not scored", () => {
  for (const seed of range(100)) {
    const learner = baggingRegressor({ nEstimators: 1, oobScore: true, seed });
    const model = learner.fit(column(range(4)), [100, 100, 100, 100]);
    const covered = model.oobPrediction.filter((value) => !Number.isNaN(value));
    expect(covered.length < 4 && covered.every((value) => value === 100)).toBe(true);
    expect(model.oobScore).toBe(covered.length > 0 ? 1 : null);
    expect(model.warnings.join()).toMatch(/mark as missing/);
    expect(learner.fit(column([0, 1]), [3, 8]).estimators).toHaveLength(1);
  }
});

test("each member gets its own seed, inside a pipeline too", () => {
  const { learner, calls } = probe();
  const estimator = pipeline({ scale: standardScaler(), model: learner });
  baggingRegressor({ estimator }).fit(X, y);
  expect(new Set(calls.map(({ seed }) => seed)).size).toBe(10);
});

test("weights are the chances of being drawn", () => {
  const { learner, calls } = probe({ takesWeights: true });
  const bagging = baggingRegressor({ estimator: learner, nEstimators: 1, maxSamples: 10_000 });
  bagging.fit(column(range(3)), range(3), { weights: [1, 0, 3] });
  expect(calls[0].y).toEqual([0, 2]);
  // Four standard deviations of a binomial count.
  expectClose(calls[0].weights, [2500, 7500], 174);
});

test("maxSamples and maxFeatures take a share or a count", () => {
  const { learner, calls } = probe();
  const wide = y.map((row) => range(5).map((place) => 100 * place + row));
  const bagging = baggingRegressor({
    estimator: learner,
    bootstrap: false,
    maxSamples: 0.25,
    maxFeatures: 2,
  });
  const { estimatorColumns } = bagging.fit(wide, y);
  for (const [member, call] of calls.entries()) {
    expect([new Set(call.y).size, estimatorColumns[member].length]).toEqual([5, 2]);
    expect(call.X).toEqual(call.y.map((row) => estimatorColumns[member].map((place) => wide[row][place])));
  }
  expect(() => bagging.with({ maxSamples: 21 }).fit(wide, y)).toThrow(/maxSamples is 21.*20 rows/);
  expect(() => bagging.with({ maxFeatures: 6 }).fit(wide, y)).toThrow(/maxFeatures is 6.*5 columns/);
});

test("importances go to the columns that the members saw", () => {
  const rows = y.map((value) => ({ a: 0, b: 0, c: value }));
  const model = baggingRegressor({ maxFeatures: 2 }).fit(rows, y);
  expectClose(model.featureImportances, [0, 0, 1]);
  const loaded = loadModel(JSON.stringify(model), [baggingRegressor, decisionTreeRegressor]);
  expect(loaded.predict(rows)).toEqual(model.predict(rows));
});

test("samples that lack a class, or have only one, keep the columns in place", () => {
  const rows = column([0, 5, 6, 10, 11]);
  const estimator = decisionTreeClassifier({ classWeight: { a: 2 } });
  const learner = baggingClassifier({ estimator, nEstimators: 2000, maxSamples: 2, bootstrap: false });
  const model = learner.fit(rows, [..."abbcc"]);
  expect(model.estimators).toHaveLength(2000);
  // Of the ten pairs of rows, four have an a, five have b as their lowest class, and one has only c.
  expectClose(model.predictProba([[0]]).data, [0.4, 0.5, 0.1], 0.045);
  const loaded = loadModel(JSON.stringify(model), [baggingClassifier, decisionTreeClassifier]);
  expect(loaded.predictProba(rows).data).toEqual(model.predictProba(rows).data);
});

test("the out-of-bag accuracy of separated classes is 1", () => {
  const labels = y.map((row) => row % 2 === 0);
  const model = baggingClassifier({ nEstimators: 40, oobScore: true }).fit(
    column(labels.map(Number)),
    labels,
  );
  expect(model.oobScore).toBe(1);
  expect([...model.oobProba.column(1)]).toEqual(labels.map(Number));
});

test("a failed member is reported and left out, and if all fail the cause is thrown", () => {
  const sevens = y.map(() => 7);
  const model = baggingRegressor({ estimator: failing(({ index }) => index === 3) }).fit(X, sevens);
  expect([...model.predict([[0]])]).toEqual([7]);
  expect(model.warnings).toEqual([expect.stringMatching(/1 of 10 members failed.*No luck/)]);
  expect(() => baggingRegressor({ estimator: failing(() => true) }).fit(X, y)).toThrow("No luck.");
});

test("progress counts members, and cancelling is not taken for a failed member", () => {
  const controller = new AbortController();
  const steps = [];
  function onProgress({ completed, total }) {
    steps.push(`${completed}/${total}`);
    if (completed === 2) controller.abort(new Error("Cancelled"));
  }
  expect(() => baggingRegressor().fit(X, y, { onProgress, signal: controller.signal })).toThrow("Cancelled");
  expect(steps).toEqual(["1/10", "2/10"]);
});

test("a level that only the members know to be new is reported once", () => {
  const estimator = pipeline({
    encode: oneHotEncoder({ columns: ["zone"] }),
    model: decisionTreeRegressor(),
  });
  const model = baggingRegressor({ estimator }).fit(
    y.map((row) => ({ zone: row % 2 })),
    y,
  );
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  for (const zone of [8, 9]) model.predict([{ zone }]);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/"zone".*8/)]]);
  warn.mockRestore();
});

test("the schema is saved once", () => {
  const rows = y.map((row) => ({ colour: row % 2 ? "vermilion" : "blue" }));
  expect(JSON.stringify(baggingRegressor().fit(rows, y)).match(/vermilion/g)).toHaveLength(1);
});
