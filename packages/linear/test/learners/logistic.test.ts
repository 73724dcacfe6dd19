import { loadModel } from "@ml/core";
import { describe, expect, test } from "vitest";
import { type LogisticRegressionOptions, logisticRegression } from "../../src/index.js";
import optima from "./fixtures/optima.json" with { type: "json" };
import { column, expectClose, expectOptimal, TIMESTAMP, unscaled } from "./helpers.js";

const unpenalized = logisticRegression({ penalty: "none" });
const SEPARATION = [expect.stringMatching(/Separation/)];

test.each(optima.classifications)(
  "$options on $data $target, weighted $weighted, finds scikit-learn's optimum",
  (wanted) => {
    const data = optima.data[wanted.data as "tall"];
    const model = logisticRegression(wanted.options as Partial<LogisticRegressionOptions>).fit(
      data.X,
      data[wanted.target as "binary"],
      wanted.weighted ? { weights: data.weights } : {},
    );
    expect(model.warnings).toEqual([]);
    // With an even number of classes, an L1 penalty leaves a range of equally good common shifts.
    const isAmbiguous = wanted.options.penalty === "l1" && wanted.intercept.length % 2 === 0;
    const flatten = ({ intercept, coefficients }: Pick<typeof model, "intercept" | "coefficients">) => {
      const rows = coefficients.map((row, output) => [intercept[output], ...row]);
      return rows.flatMap((row) => row.map((value, at) => value - (isAmbiguous ? rows[0][at] : 0)));
    };
    expectClose(flatten(model), flatten(wanted), 1e-6);
  },
);

describe.each([
  [200, 8, 2],
  [12_000, 15, 2],
  [6000, 10, 6],
  [50, 300, 2],
  [40, 800, 4],
])("on %i × %i unscaled, correlated columns and %i classes", (rowCount, width, classCount) => {
  const { X, y: signal } = unscaled(rowCount, width);
  const y = signal.map((value) =>
    Math.max(0, Math.min(classCount - 1, Math.floor(value / 2 + classCount / 2))),
  );
  test.each([
    ["l2", { ridge: 1 / rowCount }],
    ["l1", { lasso: 1 / rowCount }],
    ["elasticnet", { lasso: 0.5 / rowCount, ridge: 0.5 / rowCount }],
    ...(rowCount > width ? [["none", {}] as const] : []),
  ] as const)("%s meets the conditions for a minimum", (penalty, factors) => {
    const model = logisticRegression({ penalty }).fit(X, y);
    expect(model.warnings).toEqual([]);
    const probabilities = model.predictProba(X);
    for (const [output, coefficients] of model.coefficients.entries()) {
      const code = classCount === 2 ? 1 : output;
      expectOptimal(
        X,
        y.map((label, row) => Number(label === code) - probabilities.get(row, code)),
        coefficients,
        factors,
      );
    }
  });
});

describe("without a penalty", () => {
  const { X, binary, classes } = optima.data.tall;

  test.each([[binary], [classes]])("units and offsets change nothing", (y) => {
    const moved = X.map(([a, b, c, ...rest]) => [
      a * 1e-200,
      Math.round(100 * b) + TIMESTAMP,
      c * 1e200,
      ...rest,
    ]);
    expectClose(
      unpenalized.fit(moved, y).predictProba(moved).data,
      unpenalized.fit(X, y).predictProba(X).data,
    );
  });

  test("redundant columns are named, and change nothing", () => {
    const padded = X.map((row) => [...row, row[0] - row[1], 7]);
    const model = loadModel(JSON.stringify(unpenalized.fit(padded, binary)), [logisticRegression]);
    expect(model.aliased).toEqual(["x6", "x7"]);
    expectClose(model.coefficients[0], [...unpenalized.fit(X, binary).coefficients[0], 0, 0]);
  });

  test("complete separation is reported", () => {
    const rows = column([1, 2, 3, 4, 5, 6]);
    const model = unpenalized.fit(rows, [0, 0, 0, 1, 1, 1]);
    expect(model.warnings).toEqual(SEPARATION);
    expect(model.convergence.converged).toBe(false);
    expect(model.predict(rows)).toEqual([0, 0, 0, 1, 1, 1]);
  });

  test("partial separation is reported, and the other rows get their estimate", () => {
    const model = unpenalized.fit(column([0, 0, 0, 1, 1, 1]), [0, 1, 0, 1, 1, 1]);
    expect(model.warnings).toEqual(SEPARATION);
    expectClose(model.intercept, [-Math.LN2], 1e-7);
  });

  test.each([2, 3])("a rare level with one of %i classes is reported among many rows", (classCount) => {
    const many = unscaled(8000, 5);
    const y = many.y.map((value) => Number(value > 0) + Number(classCount > 2 && value > 2));
    const rare = many.X.map((row, at) => [...row, Number(at < 12 && y[at] === 0)]);
    expect(unpenalized.fit(rare, y).warnings).toEqual(SEPARATION);
  });

  test("a far but rightly classed row is no separation", () => {
    const rows = column([1, 2, 3, 4, 5, 6]);
    const y = [0, 0, 1, 0, 1, 1];
    const model = unpenalized.fit([...rows, [1e5]], [...y, 1]);
    expect(model.warnings).toEqual([]);
    expectClose(model.coefficients[0], unpenalized.fit(rows, y).coefficients[0], 1e-7);
  });
});

test("the scores are the log-odds, and follow from the coefficients", () => {
  const { X, binary } = optima.data.tall;
  const model = logisticRegression().fit(X, binary);
  const scores = X.map((row) =>
    row.reduce((total, value, at) => total + value * model.coefficients[0][at], model.intercept[0]),
  );
  expectClose(model.decisionFunction(X).data, scores, 1e-13);
  expectClose(
    model.predictProba(X).column(1),
    scores.map((score) => 1 / (1 + Math.exp(-score))),
    1e-13,
  );
});

test("a class with no weight gets no probability, and one class alone is refused", () => {
  const rows = column([1, 2, 3, 4, 5, 6]);
  const y = ["a", "b", "a", "b", "c", "c"];
  const model = logisticRegression().fit(rows, y, { weights: [1, 1, 1, 1, 0, 0] });
  expect(model.warnings).toEqual([]);
  expectClose(model.predictProba(rows).column(2), [0, 0, 0, 0, 0, 0]);
  expect(() => logisticRegression().fit(rows, y, { weights: [1, 0, 1, 0, 0, 0] })).toThrow(
    /Only the class "a"/,
  );
});

test("a solver that is cut short says so, and one that is cancelled stops", () => {
  const { X, classes } = optima.data.tall;
  expect(logisticRegression({ maxIter: 1 }).fit(X, classes).warnings).toEqual([
    expect.stringMatching(/not converged/),
  ]);
  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error("Enough"));
  expect(() => logisticRegression().fit(X, classes, { onProgress, signal: controller.signal })).toThrow(
    "Enough",
  );
});
