import { Matrix, seededRandom } from "@ml/core";
import { columnInfo, matchFeatures, schemaOf, unnamedNumbers } from "@ml/core/authoring";
import { expect, test } from "vitest";
import { boostedSumsOf, decisionTreeRegressor, TreesBuilder } from "../src/index.js";
import { range } from "./explain/helpers.js";

/** A stump for each test, worth a random whole number if the row goes right. */
function stumps(width, tests) {
  const schema = unnamedNumbers(width);
  const builder = new TreesBuilder(schema);
  for (const { worth, ...rule } of tests) {
    const left = builder.split(builder.addTree(), rule);
    builder.setNode(left, 0, 1);
    builder.setNode(left + 1, worth, 1);
  }
  const sumsOf = boostedSumsOf({ trees: builder.finish(), schema, outputCount: 1 });
  return (X) => [...sumsOf(matchFeatures(X, schema))];
}

const EXTREMES = [-1.7e308, -1e39, -3e38, -1, -5e-324, -0, 0, 5e-324, 1e-45, 1, 3e38, 1e39, 1.7e308];

test.each([
  ["normal values", (random) => random.normal()],
  ["small whole numbers", (random) => random.integer(30)],
  ["skewed values", (random) => Math.exp(20 * random.normal())],
  ["timestamps", (random) => 1.7e12 + random.integer(1e6)],
  ["neighbouring doubles", (random) => 1 + random.integer(100) * 2 ** -52],
  ["tiny values", (random) => 1e-40 * random.normal()],
  ["extremes", (random) => EXTREMES[random.integer(EXTREMES.length)]],
])("a large batch of %s goes as the comparisons say, with few cuts in a column or many", (_, draw) => {
  const random = seededRandom(1);
  const cutCounts = [1, 0, 2, 3, 10, 40, 2500, 1, 5, 0, 0, 56, 57, 2, 7, 1, 1, 20, 3];
  const X = range(1100).map((row) =>
    cutCounts.map(() => (row > 600 && random.uniform() < 0.1 ? null : draw(random))),
  );
  const tests = cutCounts.flatMap((count, column) =>
    range(count).map(() => {
      const thresholds = [X[random.integer(600)][column], draw(random), draw(random), -Infinity, Infinity];
      const test = thresholds[random.integer(random.uniform() < 0.1 ? 5 : 3)];
      return { column, test, missingGoesRight: random.uniform() < 0.5, worth: random.integer(2 ** 30) };
    }),
  );
  const goesRight = (cell, { test, missingGoesRight }) => (cell === null ? missingGoesRight : cell > test);
  const expected = X.map((row) =>
    tests.reduce((total, rule) => total + (goesRight(row[rule.column], rule) ? rule.worth : 0), 0),
  );
  const sumsOf = stumps(cutCounts.length, tests);
  expect(sumsOf(X)).toEqual(expected);
  expect(X.slice(550, 700).flatMap((row) => sumsOf([row]))).toEqual(expected.slice(550, 700));
});

test("rows reach the same leaves of uneven trees alone, in a few and in a batch, early and late", () => {
  const random = seededRandom(2);
  const levels = range(70).map((level) => `L${100 + level}`);
  const schema = schemaOf([columnInfo("x0", "category", levels), columnInfo("x1"), columnInfo("x2")], false);
  const drawCell = (column) => (column === 0 ? levels[random.integer(70)] : random.integer(50));
  const builder = new TreesBuilder(schema);
  /** Gives the function from a row to its leaf's value. */
  function grow(node, depth) {
    const value = random.integer(2 ** 30);
    builder.setNode(node, value, 1);
    if (depth === 13 || random.uniform() < 0.45) return () => value;
    const [column, missingGoesRight] = [random.integer(3), random.uniform() < 0.5];
    const [cut, isRight] = [drawCell(1), levels.map(() => random.uniform() < 0.5)];
    const left = builder.split(node, {
      column,
      missingGoesRight,
      test: column ? cut : (level) => isRight[level],
    });
    const children = [grow(left, depth + 1), grow(left + 1, depth + 1)];
    const goesRight = (cell) =>
      column ? (cell === null ? undefined : cell > cut) : isRight[levels.indexOf(cell)];
    return (row) => children[Number(goesRight(row[column]) ?? missingGoesRight)](row);
  }
  const rounds = range(101).map(() => range(3).map(() => grow(builder.addTree(), 0)));
  const X = range(1200).map(() =>
    range(3).map((column) => (random.uniform() < 0.1 ? null : drawCell(column))),
  );
  X[1][0] = "unseen";
  const expected = X.flatMap((row) =>
    range(3).map((output) => rounds.reduce((total, trees) => total + trees[output](row), 0)),
  );
  const predictor = boostedSumsOf({ trees: builder.finish(), schema, outputCount: 3 });
  const sumsOf = (rows) => [...predictor(matchFeatures(rows, schema))];
  for (const _ of ["early", "late"]) {
    expect(X.slice(0, 50).flatMap((row) => sumsOf([row]))).toEqual(expected.slice(0, 150));
    expect(sumsOf(X.slice(0, 3))).toEqual(expected.slice(0, 9));
    expect(sumsOf(X)).toEqual(expected);
  }
});

test.each([30, 9001])(
  "infinity in a matrix of %i rows is refused, even in a column that no tree tests",
  (rowCount) => {
    const tests = range(200).map((cut) => ({ column: 0, test: cut, missingGoesRight: true, worth: 1 }));
    const tree = decisionTreeRegressor().fit([range(9), range(9).with(0, 1)], [0, 1]);
    for (const predict of [stumps(9, tests), tree.predict]) {
      const X = Matrix.zeros(rowCount, 9);
      X.data.fill(1.7e308, 0, 18).fill(Number.NaN, 18, 27);
      expect(predict(X)).toHaveLength(rowCount);
      X.data[9 * rowCount - 1] = -Infinity;
      expect(() => predict(X)).toThrow(`Row ${rowCount - 1}, column 8`);
    }
  },
);
