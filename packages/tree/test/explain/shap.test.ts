import { seededRandom } from "@ml/core";
import { columnInfo, schemaOf } from "@ml/core/authoring";
import { expect, test } from "vitest";
import { shapOf, TreesBuilder } from "../../src/index.js";

const LEVELS = Array.from({ length: 40 }, (_, level) => `L${level}`);
const NAMES = ["kind", "a", "b", "c", "d", "e", "f"];
const schema = schemaOf(
  NAMES.map((name, column) => (column === 0 ? columnInfo(name, "category", LEVELS) : columnInfo(name))),
  true,
);
const quietly = { onWarning() {} };
const total = (values) => values.reduce((sum, value) => sum + value, 0);
const numbers = (count) =>
  schemaOf(
    Array.from({ length: count }, (_, at) => columnInfo(`x${at}`)),
    false,
  );

/** Adds a random tree to the builder, and gives it as linked objects. */
function randomTree(builder, random, leafCount, drawValue) {
  const root = { node: builder.addTree(), size: 1000 };
  const leaves = [root];
  while (leaves.length < leafCount) {
    const [leaf] = leaves.splice(random.uniform() < 0.6 ? -1 : random.integer(leaves.length), 1);
    const column = random.integer(NAMES.length);
    const missingGoesRight = random.uniform() < 0.5;
    const threshold = random.uniform() < 0.05 ? Infinity : random.integer(9);
    const levels = LEVELS.filter(() => random.uniform() < 0.5);
    const test = column === 0 ? (level) => levels.includes(LEVELS[level]) : threshold;
    const left = builder.split(leaf.node, { column, missingGoesRight, test });
    const share = random.uniform();
    builder.setNode(leaf.node, 0, leaf.size);
    leaf.column = column;
    leaf.children = [share, 1 - share].map((part, side) => ({ node: left + side, size: part * leaf.size }));
    leaf.goesRight = (cell) => {
      if (cell === null || cell === "unseen") return missingGoesRight;
      return column === 0 ? levels.includes(cell) : cell > threshold;
    };
    leaves.push(...leaf.children);
  }
  for (const leaf of leaves) {
    leaf.value = drawValue();
    builder.setNode(leaf.node, leaf.value, leaf.size);
  }
  return root;
}

function randomRows(random) {
  const cell = (column) => (column === 0 ? (LEVELS[random.integer(50)] ?? "unseen") : random.integer(10));
  return Array.from({ length: 8 }, () => NAMES.map((_, at) => (random.uniform() < 0.15 ? null : cell(at))));
}

/** The tree's mean when only the columns in the bit set `known` are known. */
function expectation(node, row, known, outputOf) {
  if (!node.children) return outputOf(node.value);
  const below = (child) => expectation(child, row, known, outputOf);
  if ((known >> node.column) & 1) return below(node.children[Number(node.goesRight(row[node.column]))]);
  return total(node.children.map((child) => (child.size / node.size) * below(child)));
}

/** Compares with Shapley's formula, summed over every subset of the columns. */
function expectShapley({ baseValue, contributions }, rows, worth) {
  const factorial = (count) => (count < 2 ? 1 : count * factorial(count - 1));
  const width = NAMES.length;
  expect(contributions.shape).toEqual([rows.length, width]);
  for (const [index, row] of rows.entries()) {
    const worths = Array.from({ length: 2 ** width }, (_, known) => worth(row, known));
    expect(baseValue).toBeCloseTo(worths[0], 11);
    for (const column of NAMES.keys()) {
      const terms = worths.map((without, known) => {
        const size = known.toString(2).replaceAll("0", "").length;
        return factorial(size) * factorial(width - size - 1) * (worths[known | (1 << column)] - without);
      });
      expect(contributions.get(index, column)).toBeCloseTo(total(terms) / factorial(width), 11);
    }
  }
}

test.each(
  [1, 2, 5, 20, 60].flatMap((leafCount) => [
    [leafCount, false],
    [leafCount, true],
  ]),
)(
  "trees of %i leaves, averaged: %s, give Shapley's values for each output",
  (leafCount, averaged) => {
    const random = seededRandom(leafCount);
    const builder = new TreesBuilder(schema);
    const roots = Array.from({ length: 6 }, () => randomTree(builder, random, leafCount, random.normal));
    const rows = randomRows(random);
    const baselines = [3, -7];
    const results = shapOf({ trees: builder.finish(), schema, outputCount: 2, baselines, averaged })(
      rows,
      quietly,
    );
    expect(results).toHaveLength(2);
    for (const [output, result] of results.entries()) {
      const own = roots.filter((_, tree) => tree % 2 === output);
      expectShapley(result, rows, (row, known) => {
        const sum = total(own.map((root) => expectation(root, row, known, Number)));
        return baselines[output] + sum / (averaged ? 3 : 1);
      });
    }
  },
  60_000,
);

test("mixtures of classes give Shapley's values for each class's probability", () => {
  const mixtures = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
    [0.25, 0, 0.75],
    [0.5, 0.3, 0.2],
  ];
  const shares = {
    classCount: 3,
    starts: Int32Array.of(0, 1, 2, 3, 5, 8),
    classes: Int32Array.of(0, 1, 2, 0, 2, 0, 1, 2),
    values: Float64Array.from(mixtures.flat().filter(Boolean)),
  };
  const random = seededRandom(1);
  const builder = new TreesBuilder(schema);
  const roots = [30, 9].map((leafCount) => randomTree(builder, random, leafCount, () => random.integer(5)));
  const rows = randomRows(random);
  const trees = { ...builder.finish(), shares };
  const results = shapOf({ trees, schema, outputCount: 3, averaged: true })(rows, quietly);
  expect(results).toHaveLength(3);
  for (const [code, result] of results.entries()) {
    expect(result.contributions.columnNames).toEqual(NAMES);
    const share = (mixture) => mixtures[mixture][code];
    expectShapley(
      result,
      rows,
      (row, known) => total(roots.map((root) => expectation(root, row, known, share))) / 2,
    );
  }
}, 60_000);

/** A chain of splits, each with a leaf of `offset` on its left. The last leaf is 1 more. */
function chain(depth, width, offset) {
  const builder = new TreesBuilder(numbers(width));
  let node = builder.addTree();
  for (let level = 0; level < depth; level++) {
    const left = builder.split(node, { column: level % width, missingGoesRight: false, test: 0 });
    builder.setNode(left, offset, depth === width ? 0.01 * 0.99 ** level : 1);
    node = left + 1;
  }
  builder.setNode(node, offset + 1, depth === width ? 0.99 ** depth : 1);
  const trees = builder.finish();
  const shap = shapOf({ trees, schema: numbers(width), outputCount: 1, averaged: false });
  return shap([Array(width).fill(1)])[0].contributions.data;
}

test("300 columns that play the same part on one path share the credit equally", () => {
  for (const value of chain(300, 300, 0)) expect(value).toBeCloseTo((1 - 0.99 ** 300) / 300, 13);
}, 60_000);

test("a large offset in the leaves changes no contribution", () => {
  for (const value of chain(5, 5, 1.7e12)) expect(value).toBeCloseTo((1 - 0.99 ** 5) / 5, 13);
});

test("a tree 12,000 deep is explained", () => {
  expect(total(chain(12_000, 3, 0))).toBeCloseTo(1 - 1 / 12_001, 10);
}, 60_000);
