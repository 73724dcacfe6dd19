import { expect, test } from "vitest";
import { linearSvc, linearSvr, svc, svr } from "../src/index.js";
import { column, expectClose, noisyRows, valuesOf } from "./examples.js";

test("the intercept is not penalised", () => {
  const X = column([1000, 1001, 1003, 1004]);
  const y = [0, 0, 1, 1];
  expect(linearSvc({ scale: false }).fit(X, y).predict(X)).toEqual(y);
  const { coefficients, intercepts } = linearSvc({ loss: "hinge", scale: false }).fit(X, y);
  expectClose([coefficients.get(0, 0), intercepts[0]], [1, -1002], 1e-6);
});

test("overlapping classes in huge units reach the optimum", () => {
  const X = column(Array.from({ length: 20 }, (_, row) => 1e5 * (row + 1)));
  const model = linearSvc({ loss: "hinge", scale: false }).fit(
    X,
    X.map((_, row) => row % 3 === 0),
  );
  expectClose(
    valuesOf(model.decisionFunction(X)),
    X.map(() => -1),
    1e-5,
  );
  expect(model.warnings).toEqual([]);
});

test("coefficients are in the units of X and y", () => {
  const X = column([0, 1000, 2000, 3000, 4000]);
  const model = linearSvr({ C: 100 }).fit(X, [5e5, 5.3e5, 5.6e5, 5.9e5, 6.2e5]);
  expectClose([model.coefficients[0], model.intercept], [30, 5e5], 1e-6);
});

// These shapes take the factored Hessian, conjugate gradients, and coordinate descent.
const SHAPES = [
  [300, 7],
  [700, 140],
  [60, 150],
];

test.each(SHAPES)("the gradient of the squared hinge's objective vanishes on %i × %i", (rowCount, width) => {
  const { X, labels } = noisyRows(rowCount, width);
  const model = linearSvc({ C: 0.5, scale: false, tol: 1e-9 }).fit(X, labels);
  const pulls = valuesOf(model.decisionFunction(X)).map((decision, row) => {
    const sign = 2 * labels[row] - 1;
    return sign * Math.max(0, 1 - sign * decision);
  });
  const totalPull = X[0].map((_, at) => pulls.reduce((sum, pull, row) => sum + pull * X[row][at], 0));
  expectClose(model.coefficients.data, totalPull, 1e-6);
  expect(pulls.reduce((sum, pull) => sum + pull)).toBeCloseTo(0, 6);
});

test.each([
  [200, 7],
  [60, 150],
  [80, 80],
  [1020, 1010],
])("the unsquared losses agree with the kernel machines on %i × %i", (rowCount, width) => {
  const { X, labels, scores } = noisyRows(rowCount, width);
  const queries = noisyRows(10, width, 2).X;
  const C = width > 1000 ? 1e-3 : 1;
  const exact = { kernel: "linear", tol: 1e-8, C } as const;
  expectClose(
    valuesOf(linearSvc({ loss: "hinge", C }).fit(X, labels).decisionFunction(queries)),
    valuesOf(
      svc({ ...exact, probability: false })
        .fit(X, labels)
        .decisionFunction(queries),
    ),
    1e-4,
  );
  if (width > 1000) return;
  const regression = linearSvr({ epsilon: 0.1 }).fit(X, scores);
  expectClose(regression.predict(queries), svr(exact).fit(X, scores).predict(queries), 1e-4);
});

test("a class's weight is that of its rows", () => {
  const { X, labels } = noisyRows(100, 3);
  const weights = labels.map((label) => (label ? 4 : 1));
  expectClose(
    linearSvc({ scale: false, classWeight: { 1: 4 } }).fit(X, labels).coefficients.data,
    linearSvc({ scale: false }).fit(X, labels, { weights }).coefficients.data,
    1e-9,
  );
});

test("too few steps give a warning that names the option", () => {
  const { X, labels } = noisyRows(100, 3);
  expect(linearSvc({ maxIter: 1 }).fit(X, labels).warnings).toEqual([expect.stringContaining("maxIter")]);
});
