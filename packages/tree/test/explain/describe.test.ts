import { loadModel } from "@ml/core";
import { expect, test } from "vitest";
import { decisionTreeClassifier, decisionTreeRegressor } from "../../src/index.js";
import { column, expectClose, field } from "./helpers.js";

/** Thresholds lie a hair below the middle, and are printed in full. */
const rounded = (printed) =>
  String(printed).replace(/\d+\.\d{9,}/g, (digits) => Number(Number(digits).toFixed(6)));

const ages = [10, 20, 30, 40, null].map((age) => ({ age }));
const byAge = decisionTreeRegressor().fit(ages, [0, 0, 6, 30, 30]);

test("a tree prints with its column names, and where missing values go", () => {
  const text = [
    "all rows: 13.2 (5 rows)",
    "  age < 35: 2 (3 rows)",
    "    age < 25 or missing: 0 (2 rows) *",
    "    age >= 25: 6 (1 row) *",
    "  age >= 35 or missing: 30 (2 rows) *",
  ].join("\n");
  expect(rounded(byAge)).toBe(text);
  expect(rounded(byAge.nodes())).toBe(text);
  expect(rounded(loadModel(JSON.stringify(byAge), [decisionTreeRegressor]))).toBe(text);
});

test("a rule merges the conditions on one column", () => {
  expect(rounded(byAge.rules()).split("\n")).toEqual([
    "age < 25: 0 (2 rows)",
    "25 <= age < 35: 6 (1 row)",
    "age >= 35 or missing: 30 (2 rows)",
  ]);
});

test("nodes are plain rows, and a row's path is a list of them", () => {
  const nodes = byAge.nodes();
  expect(nodes[1]).toEqual({
    node: 1,
    parent: 0,
    depth: 1,
    condition: "age < 35",
    column: "age",
    threshold: expect.closeTo(25, 6),
    count: 3,
    weight: 3,
    impurity: expect.closeTo(8, 9),
    prediction: expect.closeTo(2, 9),
  });
  expect(byAge.explain({ age: 34 })).toEqual([nodes[0], nodes[1], nodes[4]]);
  expect(field(byAge.explain([null]), "node")).toEqual([0, 2]);
  expect(() => byAge.explain({ height: 1 })).toThrow(/"age"/);
  expect(() => byAge.explain(ages)).toThrow(/one row/);
});

test("levels are named, and an unseen one is reported and goes as missing", () => {
  const X = ["red", "blue", "green", "green", null].map((colour) => ({ colour }));
  const model = decisionTreeClassifier().fit(X, ["no", "no", "yes", "yes", "yes"]);
  expect(String(model.rules()).split("\n").sort()).toEqual([
    'colour in {"blue", "red"}: "no" (100% of 2 rows)',
    'colour is "green" or missing: "yes" (100% of 3 rows)',
  ]);
  const warnings = [];
  const path = model.explain({ colour: "pink" }, { onWarning: (message) => warnings.push(message) });
  expectClose(
    path.flatMap((node) => node.probabilities),
    [0.4, 0.6, 0, 1],
  );
  expect(warnings).toEqual([expect.stringContaining('"pink"')]);
});

test("a rule on two columns brackets its alternatives", () => {
  const X = [
    [0, 0],
    [0, 1],
    [0, null],
    [1, 0],
    [null, 1],
  ];
  expect(field(decisionTreeRegressor().fit(X, [0, 2, 2, 50, 50]).rules(), "condition").map(rounded)).toEqual([
    "x0 < 0.5 and x1 < 0.5",
    "x0 < 0.5 and (x1 >= 0.5 or missing)",
    "x0 >= 0.5 or missing",
  ]);
});

test("dates print as dates, and a split on presence says so", () => {
  const days = [new Date("2024-03-01"), new Date("2024-03-02"), null].map((day) => ({ day }));
  const conditions = (y) => field(decisionTreeRegressor().fit(days, y).rules(), "condition");
  // Noon itself goes right, as in rpart.
  expect(conditions([0, 1, 1])).toEqual([
    "day <= 2024-03-01T11:59:59.999Z",
    "day > 2024-03-01T11:59:59.999Z or missing",
  ]);
  expect(conditions([0, 0, 1])).toEqual(["day is present", "day is missing"]);
});

test("control characters in names, levels and classes are escaped", () => {
  const X = ["a\u009b", "b\u202e"].map((level) => ({ "x\u001b[2J\n": level }));
  const text = String(decisionTreeClassifier().fit(X, ["p\r", "q\u007f"]));
  expect(text).toMatch(/^[ -~]+\n[ -~]+\n[ -~]+$/);
  expect(text).toContain('x\\u001b[2J\\u000a is "a\\u009b"');
});

test("a classifier's contributions sum to each class's probability", () => {
  const X = column([1, 2, 3, 4]);
  const results = decisionTreeClassifier({ maxDepth: 1 }).fit(X, ["a", "a", "b", "c"]).shap(X);
  expectClose(field(results, "baseValue"), [0.5, 0.25, 0.25]);
  expectClose(results[0].contributions.data, [0.5, 0.5, -0.5, -0.5]);
  expectClose(results[2].contributions.data, [-0.25, -0.25, 0.25, 0.25]);
});
