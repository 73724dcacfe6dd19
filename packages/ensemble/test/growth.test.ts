import { seededRandom, setThreads } from "@ml/core";
import { afterEach, describe, expect, test } from "vitest";
import { gradientBoostingClassifier, gradientBoostingRegressor } from "../src/index.js";
import { column, exact, expectClose, mean, noisyExample, range, reloaded } from "./helpers.js";

afterEach(() => setThreads());

const groupSizes = (values) => [
  ...values.reduce((sizes, value) => sizes.set(value, (sizes.get(value) ?? 0) + 1), new Map()).values(),
];

test("one tree keeps to its limits", () => {
  const { X, y } = noisyExample(3000);
  const leafSizes = (options) =>
    groupSizes(
      gradientBoostingRegressor({ ...exact, ...options })
        .fit(X, y)
        .predict(X),
    );
  expect(leafSizes({ maxDepth: 3 })).toHaveLength(8);
  expect(leafSizes({ maxLeafNodes: 200 })).toHaveLength(200);
  expect(Math.min(...leafSizes({ maxDepth: null, minSamplesLeaf: 17 }))).toBe(17);
});

test("wide data, whose histograms cannot all be kept, still gets the leaves' exact means", () => {
  const { X, y } = noisyExample(300, 3, 1100);
  expectClose(
    gradientBoostingRegressor({ ...exact, maxDepth: null })
      .fit(X, y)
      .predict(X),
    y,
  );
});

test.each([2, 7, 33, 70])(
  "with %d columns, every kind of option gives the same model on any threads",
  (width) => {
    const { X, y, random } = noisyExample(9000, width, Math.max(3, width));
    const rows = X.map((row) => [
      ...row.slice(1, width),
      random.uniform() < 0.1 ? null : `level ${Math.round(4 * row[0])}`,
    ]);
    const weights = y.map(() => 3 * random.uniform());
    const learner = gradientBoostingRegressor({
      loss: "huber",
      nEstimators: 12,
      subsample: 0.8,
      maxFeatures: 0.7,
      earlyStopping: true,
    });
    const saved = [1, 2, 4].map((threads) => {
      setThreads(threads);
      return JSON.stringify(
        [learner, learner.with({ maxLeafNodes: 20 })].map((variant) => variant.fit(rows, y, { weights })),
      );
    });
    expect(new Set(saved).size).toBe(1);
  },
  60_000,
);

test.each([
  ["level by level", { maxDepth: 5 }],
  ["best first", { maxLeafNodes: 11 }],
])("classes whose trees grow %s on a thread each get the trees that one thread grows", (_, limit) => {
  const { X, y, random } = noisyExample(4301, 5, 11);
  const rows = X.map((row) => [...row, random.uniform() < 0.1 ? null : `level ${Math.round(4 * row[0])}`]);
  const classes = y.map((value) => Math.abs(Math.round(value)) % 7);
  const weights = y.map(() => 3 * random.uniform());
  const learner = gradientBoostingClassifier({
    ...limit,
    nEstimators: 6,
    subsample: 0.8,
    earlyStopping: true,
  });
  const saved = [1, 2, 3].map((threads) => {
    setThreads(threads);
    return JSON.stringify(learner.fit(rows, classes, { weights }));
  });
  expect(new Set(saved).size).toBe(1);
});

test.each([1, 3, 5, 6, 8, 9, 17, 25, 32, 33])("the last of %d columns is found to hold the step", (width) => {
  const random = seededRandom(width);
  const X = range(4507).map(() => range(width).map(() => random.integer(250)));
  const y = X.map((row) => Number(row.at(-1) > 200) + 4 * Number(row[0] < 33));
  const model = gradientBoostingRegressor({ ...exact, maxDepth: 2 }).fit(X, y);
  expectClose(model.predict(X), y);
  expect(model.lossHistory.training[0]).toBeCloseTo(0, 12);
});

describe("categories", () => {
  test("a split finds the best of all divisions of the levels", () => {
    const random = seededRandom(5);
    const effects = range(8).map(random.normal);
    const levels = range(400).map((row) => row % 8);
    const y = levels.map((level) => effects[level] + random.normal());
    const squaredError = (values) => values.reduce((total, value) => total + (value - mean(values)) ** 2, 0);
    const errors = range(127).map((subset) =>
      [0, 1].reduce(
        (total, side) =>
          total + squaredError(y.filter((_, row) => (((subset + 1) >> levels[row]) & 1) === side)),
        0,
      ),
    );
    const model = gradientBoostingRegressor({ ...exact, maxDepth: 1 }).fit(
      column(levels.map((level) => `L${level}`)),
      y,
    );
    expect(model.lossHistory.training[0]).toBeCloseTo(Math.min(...errors) / 400, 9);
  });

  test("levels beyond what a byte can hold are all told apart", () => {
    const X = column(range(20_000).map((row) => `zip ${row % 1000}`));
    const y = range(20_000).map((row) => ((row % 1000) * 7919) % 13 > 5);
    const model = gradientBoostingClassifier({ nEstimators: 40 }).fit(X, y);
    expect(reloaded(model).predict(X)).toEqual(y);
  });

  test("an unseen level goes where the missing values went", () => {
    const model = gradientBoostingRegressor(exact).fit(
      column(["a", "a", "a", "b", "b", null]),
      [1, 1, 1, 2, 2, 9],
    );
    expectClose(model.predict(column(["a", "b", null, "c"]), { onWarning() {} }), [1, 2, 9, 9]);
  });

  test("with none missing in training, a missing value follows the larger child", () => {
    for (const y of [
      [1, 5, 5],
      [5, 5, 1],
    ]) {
      expectClose(
        gradientBoostingRegressor(exact)
          .fit(column([1, 2, 3]), y)
          .predict([[null]]),
        [5],
      );
    }
  });
});

test.each(["squaredError", "absoluteError", "huber", "quantile", "poisson"])(
  "monotone constraints hold for %s",
  (loss) => {
    const { X, y, random } = noisyExample(1500, 4, 3);
    const targets = y.map((value, row) => Math.exp(value / 4 + Math.sin(4 * X[row][0]) - X[row][1] / 2));
    const learner = gradientBoostingRegressor({
      loss,
      nEstimators: 30,
      learningRate: 0.5,
      minSamplesLeaf: 2,
      monotonicCst: { x0: 1, x1: -1 },
    });
    const model = learner.fit(X, targets);
    const grid = range(60).map((step) => step / 10 - 3);
    for (let line = 0; line < 30; line++) {
      const base = range(3).map(random.normal);
      for (const [axis, direction] of [1, -1].entries()) {
        const predicted = model.predict(grid.map((value) => base.with(axis, value)));
        expect(
          Math.min(...range(59).map((step) => direction * (predicted[step + 1] - predicted[step]))),
        ).toBeGreaterThan(-1e-12);
      }
    }
    expect(model.predict([[2, -2, 0]])[0]).toBeGreaterThan(2 * model.predict([[-2, 2, 0]])[0]);
  },
);

test("monotone constraints that cannot apply are refused", () => {
  const fit = (monotonicCst, y = [0, 1, 1]) =>
    gradientBoostingClassifier({ monotonicCst }).fit(
      [1, 2, 3].map((size) => ({ size, colour: "red" })),
      y,
    );
  expect(() => fit({ sise: 1 })).toThrow(/"sise"/);
  expect(() => fit({ colour: 1 })).toThrow(/categories have no order/);
  expect(() => fit([1])).toThrow(/1 value for 2 columns/);
  expect(() => fit({ size: 1 }, [0, 1, 2])).toThrow(/two classes/);
});

test("row sampling uses about that share of the rows, anew for each seed", () => {
  // With constant X a tree is one leaf: the mean of its sample, whose variance is (1 - p) / (p n) of the target's.
  const y = range(400).map((row) => (row % 2 ? 1 : -1));
  const means = range(300).map(
    (seed) =>
      gradientBoostingRegressor({ ...exact, subsample: 0.25, seed })
        .fit(column(y.map(() => 0)), y)
        .predict([[0]])[0],
  );
  expect(mean(means.map((value) => value ** 2)) / (3 / 400)).toBeCloseTo(1, 0.3);
});

test("column sampling makes stumps use a weaker column half the time", () => {
  const { X } = noisyExample(200, 1, 3);
  const rows = X.map(([a, b]) => [a, a + b]);
  const learner = gradientBoostingRegressor({ ...exact, maxDepth: 1, maxFeatures: 0.5 });
  const shares = range(200).map(
    (seed) =>
      learner.with({ seed }).fit(
        rows,
        X.map(([a]) => a),
      ).featureImportances[1],
  );
  expect(Math.abs(mean(shares) - 0.5)).toBeLessThan(0.12);
});

test("importances are shares of the fall in squared error", () => {
  const X = range(80).map((row) => [row % 2, 7, (row >> 1) % 2]);
  const model = gradientBoostingRegressor(exact).fit(
    X,
    X.map(([a, , c]) => a + 3 * c),
  );
  expectClose(model.featureImportances, [0.1, 0, 0.9], 1e-6);
});

describe("weights", () => {
  const X = column(range(10).map(() => 0));
  const y = range(10).map((row) => (row < 2 ? "rare" : "usual"));
  test.each([
    ["balanced", [0.5, 0.5]],
    [{ rare: 2 }, [1 / 3, 2 / 3]],
  ])("class weights %o move the probabilities", (classWeight, expected) => {
    expectClose(
      gradientBoostingClassifier({ classWeight })
        .fit(X, y)
        .predictProba([[0]]).data,
      expected,
    );
  });

  test("a weight for no class is refused", () => {
    expect(() => gradientBoostingClassifier({ classWeight: { scarce: 2 } }).fit(X, y)).toThrow(/"scarce"/);
  });

  test("weights that sum to 1 are not swamped by the penalty", () => {
    const example = noisyExample(200);
    const learner = gradientBoostingRegressor({ nEstimators: 20 });
    const weighted = learner.fit(example.X, example.y, { weights: example.y.map(() => 1 / 200) });
    expectClose(weighted.predict(example.X), learner.fit(example.X, example.y).predict(example.X), 1e-6);
  });
});

describe("early stopping and progress", () => {
  const { X, y } = noisyExample(600);

  test("rows held out automatically stop an overfitting model at its best round", () => {
    const model = gradientBoostingRegressor({
      nEstimators: 1000,
      learningRate: 0.3,
      earlyStopping: true,
      nIterNoChange: 7,
    }).fit(X, y);
    const { validation } = model.lossHistory;
    expect(validation.indexOf(Math.min(...validation)) + 1).toBe(model.nEstimators);
    expect(validation).toHaveLength(model.nEstimators + 7);
  });

  test("the model that is kept is the one that those rounds alone would give", () => {
    const learner = gradientBoostingRegressor({ learningRate: 0.3 });
    const stopped = learner.fit(X, y, { validation: (({ X, y }) => ({ X, y }))(noisyExample(200, 9)) });
    const short = learner.with({ nEstimators: stopped.nEstimators }).fit(X, y);
    expect(stopped.predict(X)).toEqual(short.predict(X));
    expect(stopped.featureImportances).toEqual(short.featureImportances);
  });

  test("faults in the validation set are said to be there", () => {
    const fit = (validation) => gradientBoostingClassifier().fit(column([1, 2]), ["a", "b"], { validation });
    expect(() => fit({ X: [[1]], y: ["c"] })).toThrow(/validation set.*"c" was not seen/);
    expect(() => fit({ X: [[1], [Infinity]], y: ["a", "b"] })).toThrow(/validation set: Row 1/);
  });

  test("aborting from onProgress ends the fit at once, and leaves the library usable", () => {
    const controller = new AbortController();
    const rounds = [];
    const onProgress = ({ completed, total }) => rounds.push([completed, total]) === 3 && controller.abort();
    const learner = gradientBoostingRegressor({ nEstimators: 10 });
    const expected = learner.fit(X, y).predict(X);
    expect(() => learner.fit(X, y, { onProgress, signal: controller.signal })).toThrow(/abort/);
    expect(rounds).toEqual([
      [1, 10],
      [2, 10],
      [3, 10],
    ]);
    expect(learner.fit(X, y).predict(X)).toEqual(expected);
  });
});
