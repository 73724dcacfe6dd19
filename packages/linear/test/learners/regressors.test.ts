import { loadModel, seededRandom } from "@ml/core";
import { describe, expect, test } from "vitest";
import {
  elasticNet,
  elasticNetPath,
  type LinearRegressorModel,
  lasso,
  lassoPath,
  linearRegression,
  ridge,
  ridgePath,
} from "../../src/index.js";
import optima from "./fixtures/optima.json" with { type: "json" };
import { column, expectClose, expectOptimal, TIMESTAMP, unscaled } from "./helpers.js";

const LEARNERS = { linearRegression, ridge, lasso, elasticNet };
const SIX = [1, 3, 2, 5, 4, 6];

const residualsOf = (model: LinearRegressorModel, X: number[][], y: number[]) =>
  Array.from(model.predict(X), (value, row) => y[row] - value);

test.each(optima.regressions)(
  "$learner with $options on $data data, weighted $weighted, finds scikit-learn's optimum",
  (wanted) => {
    const { X, y, weights } = optima.data[wanted.data as "tall"];
    const model = LEARNERS[wanted.learner as "elasticNet"](wanted.options).fit(
      X,
      y,
      wanted.weighted ? { weights } : {},
    );
    expectClose([model.intercept, ...model.coefficients], [wanted.intercept, ...wanted.coefficients]);
    expect(model.convergence.converged).toBe(true);
    expect(model.convergence.dualityGap).toBeLessThan(1e-6);
  },
);

describe.each([
  [300, 12],
  [3000, 40],
  [500, 320],
  [60, 400],
])("on %i × %i unscaled, correlated columns", (rowCount, width) => {
  const { X, y } = unscaled(rowCount, width);
  test.each([
    ["ridge", ridge({ alpha: 0.1 * rowCount }), { ridge: 0.1 }],
    ["lasso", lasso({ alpha: 0.02 }), { lasso: 0.02 }],
    ["elasticNet", elasticNet({ alpha: 0.1, l1Ratio: 0.2 }), { lasso: 0.02, ridge: 0.08 }],
    ["elasticNet with no lasso", elasticNet({ alpha: 0.1, l1Ratio: 0 }), { ridge: 0.1 }],
  ])("%s meets the conditions for a minimum", (_, learner, penalty) => {
    const model = learner.fit(X, y);
    expect(model.warnings).toEqual([]);
    expectOptimal(X, residualsOf(model, X, y), model.coefficients, penalty);
  });
});

describe.each([
  ["tall", 40, 3],
  ["wide", 10, 30],
])("on %s data", (_, rowCount, width) => {
  const { X: raw, y } = unscaled(rowCount, width);
  const X = raw.map((row) => row.map((value, at) => Math.round(value / 10 ** ((at % 7) - 3))));
  test.each(Object.entries(LEARNERS))("%s is unmoved by timestamps", (_, learner) => {
    const shifted = X.map((row) => row.map((value) => value + TIMESTAMP));
    expectClose(learner().fit(shifted, y).predict(shifted), learner().fit(X, y).predict(X));
  });
  test.each(Object.entries(LEARNERS))("%s ignores a wild row of weight 0", (_, learner) => {
    const weights = [0, ...y.map(() => 1)];
    const model = learner().fit([X[0].map(() => 1e200), ...X], [-1e200, ...y], { weights });
    expectClose(model.predict(X), learner().fit(X, y).predict(X));
  });
});

describe("linearRegression", () => {
  test("keeps a column of timestamps", () => {
    const X = column(SIX.map((_, row) => TIMESTAMP + 1000 * row));
    const model = linearRegression().fit(X, SIX);
    expectClose(model.coefficients, [31 / 35_000], 1e-13);
    expectClose([model.predict(X)[0]], [9 / 7], 1e-13);
    expect(model.aliased).toEqual([]);
  });

  test("names redundant columns, also after loading", () => {
    const fitted = linearRegression().fit(
      SIX.map((_, row) => ({ a: row + 1, b: 2 * row + 2, c: 7 })),
      SIX,
    );
    for (const model of [fitted, loadModel(JSON.stringify(fitted), [linearRegression])]) {
      expectClose([model.intercept, ...model.coefficients], [0.4, 31 / 35, 0, 0], 1e-13);
      expect(model.aliased).toEqual(["b", "c"]);
      expect(model.warnings).toEqual([expect.stringMatching(/"b", "c"/)]);
    }
  });

  test("measures a category's levels from the first", () => {
    const model = linearRegression().fit(
      ["a", "b", "c", "a"].map((kind) => ({ kind })),
      [1, 5, 9, 3],
    );
    expect(model.featureNames).toEqual(["kind=b", "kind=c"]);
    expectClose([model.intercept, ...model.coefficients], [2, 3, 7]);
    expect(model.warnings).toEqual([]);
  });

  test("gives the mean when its only column has one level", () => {
    expectClose(
      linearRegression()
        .fit([["a"], ["a"], ["a"]], [1, 2, 6])
        .predict([["a"]]),
      [3],
    );
  });

  test("with too few rows gives the smallest coefficients, averages repeated rows, and warns", () => {
    const X = [
      [1, 1, 0, 0],
      [1, 1, 0, 0],
      [0, 0, 0, 2],
    ];
    const model = linearRegression({ fitIntercept: false }).fit(X, [1, 3, 6]);
    expectClose(model.coefficients, [1, 1, 0, 3]);
    expect(model.warnings).toEqual([expect.stringMatching(/too few rows/)]);
  });

  test("refuses to predict a number that overflows", () => {
    const model = linearRegression().fit(column([0, 1]), [0, 1e10]);
    expect(() => model.predict(column([1, 1e300]))).toThrow(/Row 1.*overflows/);
  });
});

describe("paths", () => {
  const { X, y, weights } = optima.data.tall;

  test("the lasso's starts where the last coefficient has just reached 0", () => {
    const [{ alpha, nonzero }] = lassoPath(X, y).steps;
    expect(nonzero).toBe(0);
    expect(
      lasso({ alpha: 0.999 * alpha })
        .fit(X, y)
        .coefficients.filter(Boolean),
    ).toHaveLength(1);
  });

  test.each([
    ["ridge", ridgePath, ridge],
    ["lasso", lassoPath, lasso],
    ["elasticNet", elasticNetPath, elasticNet],
  ] as const)("each step of %s's is the fit at that penalty", (_, path, learner) => {
    const { steps } = path(X, y, { alphas: [0.1, 2, 0, 0.5], weights });
    expect(steps.map(({ alpha }) => alpha)).toEqual([2, 0.5, 0.1, 0]);
    for (const { alpha, intercept, coefficients } of steps) {
      const model = learner({ alpha }).fit(X, y, { weights });
      expectClose([intercept, ...coefficients], [model.intercept, ...model.coefficients]);
    }
  });

  test("bad options are named", () => {
    expect(() => lassoPath(X, y, { alphas: [] })).toThrow(/alphas must be/);
    expect(() => ridgePath(X, y, { l1Ratio: 1 } as object)).toThrow(/no option "l1Ratio"/);
    expect(() => lasso({ alphas: [1, 2] })).toThrow(/alphas needs alpha: "cv"/);
  });
});

describe("cross-validation", () => {
  const { X, y } = optima.data.tall;

  test("scores and chooses as ElasticNetCV does", () => {
    const model = elasticNet({ alpha: "cv", l1Ratio: 0.7, alphas: 12, folds: 4, shuffle: false }).fit(X, y);
    expectClose(
      model.crossValidation.map(({ alpha }) => alpha),
      optima.cv.alphas,
    );
    expectClose(
      model.crossValidation.map(({ meanSquaredError }) => meanSquaredError),
      optima.cv.errors,
    );
    expectClose([model.alpha], [optima.cv.alpha]);
    expectClose(model.coefficients, optima.cv.coefficients);
  });

  test("with a fold for each row, ridge's score is that of leaving each out", () => {
    const model = ridge({ alpha: "cv", alphas: [5], folds: y.length }).fit(X, y);
    const errors = y.map(
      (value, row) =>
        (value - ridge({ alpha: 5 }).fit(X.toSpliced(row, 1), y.toSpliced(row, 1)).predict([X[row]])[0]) ** 2,
    );
    expectClose([model.crossValidation[0].meanSquaredError], [errors.reduce((a, b) => a + b) / y.length]);
  });

  test("needs a row for each fold", () => {
    expect(() => ridge({ alpha: "cv" }).fit(X.slice(0, 3), y.slice(0, 3))).toThrow(/5 folds of 3 rows/);
  });
});

test("a solver that is cut short says so, and its duality gap bounds what is left", () => {
  const { X, y } = unscaled(60, 400);
  const objective = (model: LinearRegressorModel) =>
    residualsOf(model, X, y).reduce((total, value) => total + value ** 2 / 120, 0) +
    model.coefficients.reduce((total, value) => total + 0.02 * Math.abs(value), 0);
  const [early, finished] = [1, 1000].map((maxIter) => lasso({ alpha: 0.02, maxIter }).fit(X, y));
  expect(early.convergence.converged).toBe(false);
  expect(early.warnings).toEqual([expect.stringMatching(/not converged after 1 step/)]);
  expect(objective(early) - objective(finished)).toBeLessThanOrEqual(early.convergence.dualityGap);
});

describe.each([1e4, 1e7, 1e11])("wide data with a column of spread %d", (spread) => {
  const { X: plain, y } = unscaled(12, 30);
  const X = plain.map((row, at) => [...row, TIMESTAMP + spread * Math.sin(at)]);

  test.each([1, 1e-3])("ridge is optimal at alpha %d", (alpha) => {
    const model = ridge({ alpha }).fit(X, y);
    expectOptimal(X, residualsOf(model, X, y), model.coefficients, { ridge: alpha / X.length });
  });

  test("linearRegression gives the shortest coefficients that fit", () => {
    expectClose(linearRegression().fit(X, y).predict(X), y);
    // The first coefficient costs nothing, and the others are the shortest with b - 2c = -2.
    const rows = [
      [100 * spread, 1, 0],
      [100 * spread, 0, 2],
    ];
    const [a, b, c] = linearRegression({ fitIntercept: false }).fit(rows, [1, 3]).coefficients;
    expectClose([100 * spread * a, b, c], [1.4, -0.4, 0.8]);
  });
});

test.each([lasso, elasticNet])(
  "a timestamp does not hide the other columns from cross-validation",
  (learner) => {
    const X = Array.from({ length: 60 }, (_, row) => [
      TIMESTAMP + 1e9 * row,
      Math.sin(row),
      Math.cos(3 * row),
    ]);
    const y = X.map(([, a, b], row) => 3 * a - 2 * b + 0.01 * Math.sin(row * row));
    const model = learner({ alpha: "cv" }).fit(X, y);
    expectClose(model.coefficients.slice(1), [3, -2], 0.01);
    expect(model.crossValidation).toHaveLength(100);
  },
);

describe.each([
  [120, 25],
  [25, 60],
])("on %i × %i columns from 0.001 to timestamps", (rowCount, width) => {
  test("every step of a ridge path meets the conditions for a minimum", () => {
    const { X: plain, y } = unscaled(rowCount, width);
    const X = plain.map((row, at) => [...row, 1e9 * Math.sin(at), row[0]]);
    for (const { alpha, intercept, coefficients } of ridgePath(X, y).steps) {
      const residuals = X.map((row, at) =>
        row.reduce((rest, value, column) => rest - value * coefficients[column], y[at] - intercept),
      );
      expectOptimal(X, residuals, coefficients, { ridge: alpha / rowCount });
    }
  });
});

test.each([0, 30])("ridge on many wide rows is optimal, with %d times a part in common", (shared) => {
  const random = seededRandom(2);
  const X = Array.from({ length: 280 }, (_, row) =>
    Array.from({ length: 900 }, (_, at) => 5 + random.normal() + shared * Math.sin((at % 40) * row)),
  );
  const y = X.map(([a, b]) => a - b + random.normal());
  const model = ridge({ alpha: 5000 }).fit(X, y);
  expectOptimal(X, residualsOf(model, X, y), model.coefficients, { ridge: 5000 / 280 });
});

test("a wide lasso, whose working set changes from step to step, reaches the minimum in few of them", () => {
  const random = seededRandom(8);
  const X = Array.from({ length: 203 }, () => Array.from({ length: 901 }, random.normal));
  const y = X.map(([a, b, c]) => a - b + c + 2 * random.normal());
  // A whole weight counts as so many copies of its row.
  const weights = X.map((_, row) => 1 + (row % 2));
  const model = lasso({ alpha: 0.05 }).fit(X, y, { weights });
  const copies = weights.flatMap((weight, row) => new Array<number>(weight).fill(row));
  const predicted = model.predict(X);
  const residuals = copies.map((row) => y[row] - predicted[row]);
  expectOptimal(
    copies.map((row) => X[row]),
    residuals,
    model.coefficients,
    { lasso: 0.05 },
  );
  expect(model.convergence.iterations).toBeLessThan(10);
});
