import { readFileSync } from "node:fs";
import { seededRandom, setMemoryLimit, setThreads } from "@ml/core";
import { afterEach, expect, test } from "vitest";
import { silhouette } from "../../src/density/index.js";

const { X: moons, cases } = JSON.parse(
  readFileSync(new URL("fixtures/density.json", import.meta.url), "utf8"),
);
const column = (values: number[]) => values.map((value) => [value]);

afterEach(() => {
  setThreads();
  setMemoryLimit();
});

test.each(cases)(
  "scikit-learn's values with $options.metric distance",
  ({ options, labels, silhouettes }) => {
    const { values } = silhouette(moons, labels, { metric: options.metric });
    expect([...values]).toEqual(silhouettes.map((value: number) => expect.closeTo(value, 8)));
  },
);

test.each([
  [1, 0],
  [1, 1.7e12],
  [2 ** -1060, 0],
  [2 ** 1015, 0],
])("a worked example, times %d plus %d", (scale, offset) => {
  const result = silhouette(column([0, 2, 6, 10, 40].map((x) => x * scale + offset)), [
    "a",
    "a",
    "b",
    "b",
    "c",
  ]);
  const values = [(8 - 2) / 8, (6 - 2) / 6, (5 - 4) / 5, (9 - 4) / 9, 0];
  expect([...result.values]).toEqual(values);
  expect(result.neighbors).toEqual(["b", "b", "a", "a", "b"]);
  expect(result.mean).toBeCloseTo(values.reduce((sum, value) => sum + value) / 5, 14);
  expect(result.clusters).toEqual([
    { cluster: "a", size: 2, mean: (values[0] + values[1]) / 2 },
    { cluster: "b", size: 2, mean: (values[2] + values[3]) / 2 },
    { cluster: "c", size: 1, mean: 0 },
  ]);
});

test("rows that are all one point get 0, not NaN", () => {
  expect([...silhouette(column([3, 3, 3, 3]), [0, 0, 1, 1]).values]).toEqual([0, 0, 0, 0]);
});

test("it gives the same bits on any number of threads, in far less memory than a matrix", () => {
  const random = seededRandom(0);
  const X = Array.from({ length: 5000 }, () => [random.normal(), random.normal()]);
  const labels = X.map(([x]) => Math.round(x));
  setMemoryLimit(1e6);
  const [one, three] = [1, 3].map((threads) => {
    setThreads(threads);
    return silhouette(X, labels).values;
  });
  expect(three).toEqual(one);
});

test("bad input is refused with its cause", () => {
  const X = column([1, 2, 3]);
  expect(() => silhouette(X, [0, 0, 0])).toThrow("at least two clusters");
  expect(() => silhouette(X, [0, 1])).toThrow("labels has 2 values for 3 rows");
  expect(() => silhouette(X, [0, null, 1])).toThrow("Row 1: labels is missing");
  expect(() => silhouette([[1], [null], [3]], [0, 1, 1])).toThrow(/Row 1.*missing/);
  expect(() => silhouette(X, [0, 1, 1], { metric: "l3" as "cosine" })).toThrow("metric must be");
});

test("wide rows lose nothing to an offset", () => {
  const random = seededRandom(0);
  const X = Array.from({ length: 150 }, (_, row) =>
    Array.from({ length: 40 }, () => (row % 3) + random.integer(8) / 8),
  );
  const labels = X.map((_, row) => row % 3);
  const expected = [...silhouette(X, labels).values].map((value) => expect.closeTo(value, 12));
  for (const offset of [3, 1e4, 1.7e12]) {
    const moved = X.map((cells) => cells.map((cell) => cell + offset));
    expect([...silhouette(moved, labels).values]).toEqual(expected);
  }
});
