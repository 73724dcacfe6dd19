import { describe, expect, test } from "vitest";
import { gradientBoostingClassifier, gradientBoostingRegressor } from "../src/index.js";
import { column, exact, expectClose, mean, noisyExample, range } from "./helpers.js";

describe("leaves take the value that minimises the loss", () => {
  const X = column([0, 0, 0, 0, 0, 1, 1, 1, 1, 1]);
  const y = [1, 2, 3, 4, 15, 101, 102, 104, 108, 185];
  test.each([
    [{ loss: "squaredError" }, [5, 120]],
    [{ loss: "absoluteError" }, [3, 104]],
    [{ loss: "quantile", quantile: 0.7 }, [4, 108]],
    // The median, plus the mean of the deviations from it, clipped to ±2.
    [{ loss: "huber", huberDelta: 2 }, [3, 104]],
    [{ loss: "huber", huberDelta: 10 }, [3 + 8 / 5, 104 + 9 / 5]],
    [{ loss: "poisson", nEstimators: 30 }, [5, 120]],
  ])("%o", (options, expected) => {
    expectClose(
      gradientBoostingRegressor({ ...exact, ...options })
        .fit(X, y)
        .predict(column([0, 1])),
      expected,
    );
  });
});

describe("the history holds each loss as it is defined", () => {
  const { X, y, random } = noisyExample(4321);
  const weights = y.map(() => 3 * random.uniform());
  const counts = y.map((value) => Math.round(Math.exp(value / 3)));
  const classes = (count) => y.map((value) => Math.max(0, Math.min(count - 1, Math.round(value))));
  const pinball = (residual) => Math.max(0.2 * residual, -0.8 * residual);
  test.each([
    [{ loss: "squaredError" }, y, (truth, value) => (truth - value) ** 2],
    [{ loss: "absoluteError" }, y, (truth, value) => Math.abs(truth - value)],
    [{ loss: "quantile", quantile: 0.2 }, y, (truth, value) => pinball(truth - value)],
    [
      { loss: "huber", huberDelta: 1 },
      y,
      (truth, value) =>
        Math.abs(truth - value) < 1 ? (truth - value) ** 2 / 2 : Math.abs(truth - value) - 0.5,
    ],
    [
      { loss: "poisson" },
      counts,
      (truth, value) => 2 * ((truth && truth * Math.log(truth / value)) - truth + value),
    ],
    [{ loss: "logLoss" }, classes(2), (truth, shares) => -Math.log(shares[truth])],
    [{ loss: "logLoss" }, classes(4), (truth, shares) => -Math.log(shares[truth])],
  ])("%o", (options, targets, lossOf) => {
    const create = options.loss === "logLoss" ? gradientBoostingClassifier : gradientBoostingRegressor;
    const learner = create({
      ...options,
      nEstimators: 10,
      learningRate: 0.2,
      subsample: 0.8,
      earlyStopping: false,
    });
    for (const rowWeights of [undefined, weights]) {
      const validation = { X: X.slice(0, 333), y: targets.slice(0, 333) };
      const model = learner.fit(X, targets, { weights: rowWeights, validation });
      const predicted = model.predictProba?.(X).toArray() ?? model.predict(X);
      const losses = targets.map((truth, row) => lossOf(truth, predicted[row]));
      const weighted = rowWeights
        ? mean(losses.map((loss, row) => loss * weights[row])) / mean(weights)
        : mean(losses);
      expect(model.lossHistory.training.at(-1)).toBeCloseTo(weighted, 10);
      expect(model.lossHistory.validation.at(-1)).toBeCloseTo(mean(losses.slice(0, 333)), 10);
      expect(model.lossHistory.training.at(-1)).toBeLessThan(0.8 * model.lossHistory.training[0]);
    }
  });
});

test("a quantile has that share of new targets below it", () => {
  const [training, test] = [noisyExample(8000, 1), noisyExample(4000, 2)];
  const predicted = gradientBoostingRegressor({
    loss: "quantile",
    quantile: 0.9,
    nEstimators: 100,
    maxDepth: 3,
  })
    .fit(training.X, training.y)
    .predict(test.X);
  expect(mean(test.y.map((value, row) => Number(value <= predicted[row])))).toBeCloseTo(0.9, 1);
});

test.each(["absoluteError", "huber"])("%s shrugs off gross outliers", (loss) => {
  const x = range(600).map((row) => row % 6);
  const y = x.map((value, row) => (row % 97 === 0 ? 1e12 : value));
  expectClose(
    gradientBoostingRegressor({ loss })
      .fit(column(x), y)
      .predict(column(range(6))),
    range(6),
    0.1,
  );
});

test("absolute error learns a target that is mostly 0", () => {
  const model = gradientBoostingRegressor({ ...exact, loss: "absoluteError" }).fit(
    column(range(5)),
    [0, 0, 0, 10, 10],
  );
  expectClose(model.predict(column([0, 4])), [0, 10]);
});

test("one huge target does not blur the others", () => {
  const y = range(400).map((row) => (row === 399 ? 1e9 : row % 4));
  const X = range(400).map((row) => [row % 4, Number(row === 399)]);
  const model = gradientBoostingRegressor({ ...exact, nEstimators: 3 }).fit(X, y);
  expectClose(model.predict(X.slice(0, 4)), [0, 1, 2, 3], 1e-5);
});

test.each([1e-200, 1e200])("a target of size %d neither underflows nor overflows", (scale) => {
  const model = gradientBoostingRegressor(exact).fit(column([0, 1, 2]), [scale, 2 * scale, 4 * scale]);
  expectClose(
    model.predict(column([0, 1, 2])).map((value) => value / scale),
    [1, 2, 4],
  );
});

test("impossible targets and contradictory options are refused", () => {
  const poisson = gradientBoostingRegressor({ loss: "poisson" });
  expect(() => poisson.fit(column([1, 2]), [1, -2])).toThrow(/Row 1: y is -2/);
  expect(() => poisson.fit(column([1, 2]), [0, 0])).toThrow(/not 0 in every/);
  // From 2 on, each round of squared error overshoots by as much as it started with.
  expect(() => gradientBoostingRegressor({ learningRate: 2 })).toThrow(/below 2/);
  expect(() => gradientBoostingRegressor({ quantile: 0.9 })).toThrow(/needs the loss "quantile"/);
  expect(() => gradientBoostingClassifier().fit(column(range(500)), range(500))).toThrow(/use a regressor/);
});
