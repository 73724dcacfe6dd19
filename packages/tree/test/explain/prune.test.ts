import { loadModel, seededRandom } from "@ml/core";
import { expect, test } from "vitest";
import { decisionTreeClassifier, decisionTreeRegressor } from "../../src/index.js";
import { column, expectClose, field, range } from "./helpers.js";

// The root's squared error is 104. The first split removes 100, and the other two remove 2 each.
const X = column([1, 2, 3, 4]);
const y = [0, 2, 10, 12];

test("the path prints as a table, and splits that tie are pruned together", () => {
  const model = decisionTreeRegressor().fit(X, y);
  expect(String(model.pruningPath()).split("\n")).toEqual([
    "       cp  splitCount  relativeError",
    " 0.961538           0              1",
    "0.0192308           1      0.0384615",
    "        0           3              0",
  ]);
  expectClose(field(model.pruningPath("ccpAlpha"), "ccpAlpha"), [25, 0.5, 0]);
  expect(() => model.pruningPath("alpha")).toThrow(/"cp" or "ccpAlpha"; got "alpha"/);
});

test("a split that gains exactly its price is pruned", () => {
  const predictions = (options) => decisionTreeRegressor(options).fit(X, y).predict(X);
  expectClose(predictions({ ccpAlpha: 0.499 }), y);
  expectClose(predictions({ ccpAlpha: 0.5 }), [1, 1, 11, 11]);
  expectClose(predictions({ cp: 2 / 104 }), [1, 1, 11, 11]);
});

test.each([
  [{ cp: 0.99 }, /cp/],
  [{ ccpAlpha: 30 }, /ccpAlpha/],
])("pruning to the root by %o is warned of, by name", (options, name) => {
  const model = decisionTreeRegressor(options).fit(X, y);
  expectClose(model.predict(X), [6, 6, 6, 6]);
  expect(model.warnings).toEqual([expect.stringMatching(name)]);
  expect(model.featureImportances).toEqual([0]);
});

test("a constant target has a path of one row", () => {
  const model = decisionTreeRegressor({ cp: 0.01 }).fit(X, [3, 3, 3, 3]);
  expect(model.pruningPath()).toEqual([{ cp: 0, splitCount: 0, relativeError: 1 }]);
});

const random = seededRandom(3);
const rows = range(150).map(() => ({ a: random.normal(), kind: `L${random.integer(40)}` }));
const labels = rows.map(({ a }) => Math.sign(Math.round(a + random.normal())));

test("each ccpAlpha gives the subtree of least cost, by dynamic programming", () => {
  const nodes = decisionTreeClassifier().fit(rows, labels).nodes();
  const riskOf = ({ impurity, weight }) => (impurity * weight) / rows.length;
  for (const ccpAlpha of range(30).map((step) => 0.001 * (step + 1))) {
    const below = nodes.map(({ column }) => (column === null ? Infinity : 0));
    const least = (node) => Math.min(below[node.node], riskOf(node) + ccpAlpha);
    for (const node of nodes.slice(1).reverse()) below[node.parent] += least(node);
    const leaves = decisionTreeClassifier({ ccpAlpha }).fit(rows, labels).rules();
    expectClose([leaves.reduce((total, leaf) => total + riskOf(leaf) + ccpAlpha, 0)], [least(nodes[0])]);
  }
}, 60_000);

test.each(["cp", "ccpAlpha"])(
  "each %s of the path gives that row's tree, which can be saved",
  (measure) => {
    for (const step of decisionTreeClassifier().fit(rows, labels).pruningPath(measure)) {
      const model = decisionTreeClassifier({ [measure]: step[measure] }).fit(rows, labels);
      const loaded = loadModel(JSON.stringify(model), [decisionTreeClassifier]);
      expect(loaded.rules()).toHaveLength(step.splitCount + 1);
      expect(loaded.nodes()).toEqual(model.nodes());
      expect(loaded.predict(rows)).toEqual(rows.map((row) => model.explain(row).at(-1).prediction));
    }
  },
  60_000,
);

test.each([1e200, 1e-200])(
  "pruning refuses a target of scale %d, whose variance no double holds",
  (scale) => {
    expect(() =>
      decisionTreeRegressor({ cp: 0.01 }).fit(
        X,
        y.map((value) => scale * value),
      ),
    ).toThrow(/Rescale y/);
  },
);
