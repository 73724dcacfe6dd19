import { loadModel } from "@ml/core";
import { contractChecks } from "@ml/core/contract";
import { decisionTreeRegressor } from "@ml/tree";
import { describe, expect, test, vi } from "vitest";
import {
  extraTreesClassifier,
  extraTreesRegressor,
  randomForestClassifier,
  randomForestRegressor,
} from "../src/index.js";
import { column, expectClose, mean, noisyExample, range } from "./helpers.js";

vi.setConfig({ testTimeout: 120_000 });

const types = [extraTreesClassifier, extraTreesRegressor, randomForestClassifier, randomForestRegressor];

describe.each(
  [
    [randomForestClassifier({ nEstimators: 20, oobScore: true }), ["columns"]],
    [randomForestRegressor({ nEstimators: 20, oobScore: true, minSamplesLeaf: 2 }), ["columns", "target"]],
    [extraTreesClassifier({ nEstimators: 20, criterion: "entropy", maxDepth: 6 }), ["columns"]],
    [extraTreesRegressor({ nEstimators: 20 }), ["columns", "target"]],
  ].map(([learner, invariantTo]) => [learner.type, learner, invariantTo]),
)("%s", (_, learner, invariantTo) => {
  const traits = { types, missing: "accepts", weights: "matter", invariantTo, threadedRows: 5000 };
  for (const { name, run } of contractChecks(learner, traits)) test(name, run);
});

test("with no sampling, a forest on one column is its tree", () => {
  const { X, y } = noisyExample(300);
  const [rows, others] = [0, 1].map((place) => X.map((row) => [row[place]]));
  const forest = randomForestRegressor({ bootstrap: false, nEstimators: 3, maxDepth: 5 }).fit(rows, y);
  expectClose(forest.predict(others), decisionTreeRegressor({ maxDepth: 5 }).fit(rows, y).predict(others));
});

test("extra trees on two points interpolate between them, since the cut is uniform", () => {
  const model = extraTreesRegressor({ nEstimators: 4000 }).fit(column([0, 10]), [0, 1]);
  expectClose(model.predict(column([0, 2, 7, 10])), [0, 0.2, 0.7, 1], 0.025);
});

describe("out of bag", () => {
  test("rows that every tree drew are marked missing, and are not scored", () => {
    for (const seed of range(100)) {
      const learner = randomForestRegressor({ nEstimators: 1, oobScore: true, seed });
      const constant = learner.fit(column(range(4)), [100, 100, 100, 100]);
      const covered = constant.oobPrediction.filter((value) => !Number.isNaN(value));
      expect([...covered]).toEqual(range(covered.length).map(() => 100));
      expect(constant.oobScore).toBe(covered.length > 0 ? 1 : null);
      // A row can only be predicted from the other.
      const [first, second] = learner.fit(column([0, 1]), [3, 8]).oobPrediction;
      expect([8, NaN]).toContainEqual(first);
      expect([3, NaN]).toContainEqual(second);
    }
  });

  test("one tree leaves out the share 1/e of the rows", () => {
    const { X, y } = noisyExample(5000);
    const model = randomForestRegressor({ nEstimators: 1, oobScore: true, maxDepth: 1 }).fit(X, y);
    expect(
      Math.abs(mean([...model.oobPrediction].map((value) => Number(!Number.isNaN(value)))) - Math.exp(-1)),
    ).toBeLessThan(0.02);
    expect(model.warnings[0]).toMatch(/no out-of-bag prediction/);
  });

  test("the score is that of new rows, and not of the training rows", () => {
    const [training, fresh] = [noisyExample(3000, 1), noisyExample(3000, 2)];
    const model = randomForestClassifier({ oobScore: true }).fit(
      training.X,
      training.y.map((value) => value > 0),
    );
    const accuracy = mean(model.predict(fresh.X).map((label, row) => Number(label === fresh.y[row] > 0)));
    expect(Math.abs(model.oobScore - accuracy)).toBeLessThan(0.03);
    expect(loadModel(JSON.stringify(model), types).oobProba.data).toEqual(model.oobProba.data);
  });

  test("it needs a bootstrap", () =>
    expect(() => extraTreesRegressor({ oobScore: true })).toThrow(/needs bootstrap/));
});

test("balanced sampling and class weights give a rare class an even chance", () => {
  const X = column(range(1000).map(() => 0));
  const y = range(1000).map((row) => row < 50);
  const chance = (options) =>
    randomForestClassifier(options)
      .fit(X, y)
      .predictProba([[0]])
      .get(0, 1);
  expect(chance({})).toBeCloseTo(0.05, 2);
  expect(chance({ balancedSampling: true })).toBeCloseTo(0.5, 12);
  expect(chance({ classWeight: "balanced" })).toBeCloseTo(0.5, 1);
});

test("importances go to the columns that matter", () => {
  const { X } = noisyExample(2000, 1, 3);
  const { featureImportances } = randomForestRegressor().fit(
    X,
    X.map(([a, b]) => 3 * Math.sign(a) + Math.sign(b)),
  );
  expectClose(featureImportances, [0.9, 0.1, 0], 0.01);
});

test.each([randomForestRegressor, extraTreesRegressor])(
  "intervals follow the noise, also after loading %#",
  (create) => {
    const sample = (seed) => {
      const { X, random } = noisyExample(4000, seed, 3);
      return { X, y: X.map(([a, b]) => a + (b > 0 ? 3 : 0.5) * random.normal()) };
    };
    const [training, fresh] = [sample(1), sample(2)];
    const model = create({ nEstimators: 200, minSamplesLeaf: 20 }).fit(training.X, training.y);
    const { lower, upper } = model.predictInterval(fresh.X, { level: 0.9 });
    expect(
      Math.abs(mean(fresh.y.map((value, row) => Number(value >= lower[row] && value <= upper[row]))) - 0.9),
    ).toBeLessThan(0.04);
    const widths = fresh.X.flatMap(([, b], row) => (b > 0.5 ? [upper[row] - lower[row]] : []));
    expect(Math.abs(mean(widths) / (2 * 1.645 * 3) - 1)).toBeLessThan(0.1);
    expect(loadModel(JSON.stringify(model), types).predictInterval(fresh.X, { level: 0.9 })).toEqual({
      lower,
      upper,
    });
    expect(() => model.predictQuantiles(fresh.X, [5, 95])).toThrow(/between 0 and 1/);
  },
);

test("200 trees with mixed leaves, many levels and gaps load with the same probabilities", () => {
  const X = range(3000).map((row) => [Math.sin(row), row % 11 ? Math.cos(3 * row) : null, `L${row % 90}`]);
  const model = randomForestClassifier({ nEstimators: 200, minSamplesLeaf: 3 }).fit(
    X,
    range(3000).map((row) => row % 7),
  );
  expect(loadModel(JSON.stringify(model), types).predictProba(X).data).toEqual(model.predictProba(X).data);
});

test("contributions sum to the prediction", () => {
  const { X, y } = noisyExample(400);
  const rows = X.slice(0, 20);
  const sums = ({ baseValue, contributions }) =>
    contributions.toArray().map((row) => row.reduce((total, part) => total + part, baseValue));
  const regressor = randomForestRegressor({ nEstimators: 10 }).fit(X, y);
  expectClose(sums(regressor.shap(rows)[0]), regressor.predict(rows));
  const classifier = extraTreesClassifier({ nEstimators: 10, minSamplesLeaf: 3 }).fit(
    X,
    y.map((value) => Math.sign(Math.round(value))),
  );
  for (const [code, values] of classifier.shap(rows).entries())
    expectClose(sums(values), classifier.predictProba(rows).column(code));
});

test("a column with a level for every row or two does not crowd out the one that matters", () => {
  const sample = (seed) => {
    const { X, random } = noisyExample(800, seed, 3);
    return {
      X: X.map(([a], row) => [a, `ticket ${seed} ${row >> 1}`]),
      y: X.map(([a]) => a + random.normal() / 2 > 0),
    };
  };
  const [training, fresh] = [sample(1), sample(2)];
  const model = randomForestClassifier({ maxFeatures: null, minSamplesLeaf: 20 }).fit(training.X, training.y);
  const predicted = model.predict(fresh.X, { onWarning() {} });
  // The best possible accuracy is 1 - arctan(1/2) / π, or 0.852.
  expect(mean(predicted.map((label, row) => Number(label === fresh.y[row])))).toBeGreaterThan(0.81);
  expect(model.featureImportances[0]).toBeGreaterThan(0.95);
});

test("weights count, although a full tree's leaves are pure", () => {
  const { X } = noisyExample(400);
  const weights = range(400).map((row) => (row % 2 ? 1e-9 : 1));
  const model = randomForestRegressor().fit(
    X,
    range(400).map((row) => 10 * (row % 2)),
    { weights },
  );
  expect(mean([...model.predict(X)])).toBeCloseTo(0, 3);
  const shares = randomForestClassifier().fit(
    column(range(300).map(() => 0)),
    range(300).map((row) => row % 3),
    { weights: range(300).map((row) => 1 + (row % 3)) },
  );
  expectClose(shares.predictProba([[0]]).data, [1 / 6, 2 / 6, 3 / 6], 0.01);
});

test.each([randomForestRegressor, extraTreesRegressor])(
  "default intervals cover new targets with a single column too %#",
  (create) => {
    const sample = (seed) => {
      const { X } = noisyExample(1000, seed, 3);
      return { X: X.map(([a]) => [a]), y: X.map(([a, noise]) => a + noise) };
    };
    const [training, fresh] = [sample(1), sample(2)];
    const { lower, upper } = create().fit(training.X, training.y).predictInterval(fresh.X);
    expect(
      mean(fresh.y.map((value, row) => Number(value >= lower[row] && value <= upper[row]))),
    ).toBeGreaterThan(0.9);
  },
);
