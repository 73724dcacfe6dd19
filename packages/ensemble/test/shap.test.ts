import { expect, test } from "vitest";
import { gradientBoostingClassifier, gradientBoostingRegressor } from "../src/index.js";
import { exact, expectClose, noisyExample, range, reloaded } from "./helpers.js";

const { X: numbers, y } = noisyExample(400);
const X = numbers.map(([a, b, c], row) => ({
  a: row % 9 === 0 ? null : a,
  b,
  kind: ["low", "middle", "high"][Number(c > -0.5) + Number(c > 0.5)],
  constant: 1,
}));
const few = { nEstimators: 20, maxLeafNodes: 12 };

const totals = ({ baseValue, contributions }) =>
  contributions.toArray().map((row) => row.reduce((total, value) => total + value, baseValue));

test("the AND of two columns is shared between them, as in Lundberg's example", () => {
  const corners = [
    [0, 0],
    [0, 1],
    [1, 0],
    [1, 1],
  ];
  const [{ baseValue, contributions }] = gradientBoostingRegressor(exact)
    .fit(corners, [0, 0, 0, 80])
    .shap(corners);
  expectClose([baseValue], [20]);
  expectClose(contributions.data, [-10, -10, -30, 10, 10, -30, 30, 30]);
});

test("contributions sum to the prediction, give an unused column nothing, and survive saving", () => {
  const model = gradientBoostingRegressor(few).fit(X, y);
  const [result] = model.shap(X);
  expectClose(totals(result), model.predict(X));
  expect(result.contributions.columnNames).toEqual(["a", "b", "kind", "constant"]);
  expect([...result.contributions.column(3)]).toEqual(X.map(() => 0));
  expect(reloaded(model).shap(X)).toEqual([result]);
}, 60_000);

test("with the Poisson loss they sum to the prediction's logarithm", () => {
  const model = gradientBoostingRegressor({ ...few, loss: "poisson" }).fit(X, y.map(Math.abs));
  expectClose(totals(model.shap(X)[0]), model.predict(X).map(Math.log));
}, 60_000);

test("with two classes they sum to each class's log-odds", () => {
  const model = gradientBoostingClassifier(few).fit(
    X,
    y.map((value) => value > 0),
  );
  const results = model.shap(X);
  for (const code of range(2)) {
    const logOdds = model
      .predictProba(X)
      .column(code)
      .map((share) => Math.log(share / (1 - share)));
    expectClose(totals(results[code]), logOdds);
  }
}, 60_000);

test("with three classes the softmax of their sums is the probability", () => {
  const model = gradientBoostingClassifier(few).fit(
    X,
    y.map((value) => Number(value > -1) + Number(value > 1)),
  );
  const odds = model.shap(X).map((result) => totals(result).map(Math.exp));
  const shares = X.flatMap((_, row) =>
    odds.map((own) => own[row] / (odds[0][row] + odds[1][row] + odds[2][row])),
  );
  expectClose(shares, model.predictProba(X).data);
}, 60_000);

test("an unseen level is reported and counts as missing, and bad input is refused", () => {
  const model = gradientBoostingRegressor(few).fit(X, y);
  const warnings = [];
  const unseen = model.shap([{ ...X[1], kind: "new" }], { onWarning: (message) => warnings.push(message) });
  expect(unseen).toEqual(model.shap([{ ...X[1], kind: null }]));
  expect(warnings).toEqual([expect.stringMatching(/"kind".*"new"/)]);
  expect(() => model.shap([{ a: 1, kind: "low", constant: 1 }])).toThrow(/"b"/);
  expect(() => model.shap(X, { approximate: true })).toThrow(/no option "approximate"/);
}, 60_000);
