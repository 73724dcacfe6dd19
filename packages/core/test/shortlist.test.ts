import { describe, expect, test } from "vitest";
import { seededRandom } from "../dist/index.js";
import { type Metric, NeighborIndex, rowsOf } from "../dist/neighbors/index.js";

// Just enough cells for the shortlist to be used.
const WIDTH = 65;
const ROW_COUNT = 65_000;
const K = 5;

const random = seededRandom(1);
const cells = new Float64Array(ROW_COUNT * WIDTH).map(() => 1e3 + random.uniform());
const rowOf = (row: number) => cells.subarray(row * WIDTH, (row + 1) * WIDTH);
// Twelve rows too close for the grid to tell apart, and more copies of another than a list has places.
for (let row = 1; row < 12; row++) rowOf(5000 * row).set(rowOf(0).map((x) => x + 1e-7 * random.normal()));
for (let row = 1; row < 60; row++) rowOf(1000 * row + 1).set(rowOf(1));

function plainDistance(metric: Metric, a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let column = 0; column < WIDTH; column++) {
    const gap = a[column] - b[column];
    total += metric === "manhattan" ? Math.abs(gap) : gap * gap;
  }
  return metric === "manhattan" ? total : Math.sqrt(total);
}

function plainNearest(metric: Metric, query: Float64Array) {
  const all = new Float64Array(ROW_COUNT).map((_, row) => plainDistance(metric, query, rowOf(row)));
  const distances = all.toSorted().slice(0, K);
  const rows = [...all.keys()].filter((row) => all[row] <= distances[K - 1]).sort((a, b) => all[a] - all[b]);
  return { rows: Int32Array.from(rows.slice(0, K)), distances };
}

const queries = [
  rowOf(7).map((x) => x + random.normal() / 4),
  rowOf(0),
  rowOf(ROW_COUNT - 1),
  rowOf(1),
  rowOf(2),
];

describe("among many wide rows", () => {
  test.each(["euclidean", "manhattan"] as const)(
    "%s neighbours equal a plain loop's, before and after a list runs out",
    (metric) => {
      const index = new NeighborIndex(cells, WIDTH, metric, "brute");
      for (const query of queries)
        expect(index.nearest(rowsOf(query, WIDTH), K)).toEqual(plainNearest(metric, query));
    },
  );

  test.each(["euclidean", "cosine"] as const)(
    "a batch finds the first %s neighbours of a search too large for a list",
    (metric) => {
      const index = new NeighborIndex(cells, WIDTH, metric, "brute");
      // Only the second batch holds the row with many copies.
      for (const first of [2, 1]) {
        const batch = rowsOf(cells.subarray(first * WIDTH, 600 * WIDTH), WIDTH);
        const expected = index.nearest(batch, 40).rows.filter((_, place) => place % 40 < K);
        expect(index.nearest(batch, K).rows).toEqual(expected);
      }
    },
  );
});
