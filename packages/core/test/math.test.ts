import fc from "fast-check";
import { expect, test } from "vitest";
import { gatherRows, holdOut, indexes, moments, selectQuantile } from "../src/authoring.js";
import { seededRandom } from "../src/index.js";

const seeded = { seed: 1, numRuns: 300 };

test("a weighted quantile is that of the sorted, repeated values", () => {
  const pairs = fc.array(fc.tuple(fc.integer({ min: -8, max: 8 }), fc.integer({ min: 1, max: 3 })), {
    minLength: 1,
    maxLength: 60,
  });
  fc.assert(
    fc.property(pairs, fc.integer({ min: 1, max: 19 }), (items, twentieths) => {
      const sorted = items.flatMap(([value, weight]) => new Array(weight).fill(value)).sort((a, b) => a - b);
      const rank = (sorted.length * twentieths) / 20;
      const expected = (sorted[Math.ceil(rank) - 1] + sorted[Math.floor(rank)]) / 2;
      const [values, weights] = [0, 1].map((part) => Float64Array.from(items, (item) => item[part]));
      expect(selectQuantile(values, twentieths / 20, weights)).toBe(expected);
      expect(selectQuantile(Float64Array.from(sorted), twentieths / 20)).toBe(expected);
    }),
    seeded,
  );
});

test.each([1, 3, 47, 48])(
  "rows of %d cells are gathered in any order, and in place if they ascend",
  (width) => {
    const cellsOf = (rows) =>
      rows.flatMap((row) => Array.from(indexes(width), (column) => row * width + column));
    fc.assert(
      fc.property(fc.uniqueArray(fc.nat(12), { maxLength: 13 }), (rows) => {
        const cells = Float64Array.from(indexes(13 * width));
        expect([...gatherRows(cells, width, rows)]).toEqual(cellsOf(rows));
        const ascending = rows.toSorted((a, b) => a - b);
        const start = cells.subarray(0, rows.length * width);
        expect([...gatherRows(cells, width, ascending, start)]).toEqual(cellsOf(ascending));
      }),
      seeded,
    );
  },
);

test.each([1e-300, 1, 1e300])("moments are right at a scale of %d", (scale) => {
  const { mean, deviation } = moments(Float64Array.of(2, 4, 4, 4, 5, 5, 7, 9).map((value) => value * scale));
  expect([mean / scale, deviation / scale]).toEqual([expect.closeTo(5, 12), expect.closeTo(2, 12)]);
});

test("holding out divides the rows, and leaves every group a row to learn from", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(4), { minLength: 1, maxLength: 80 }), fc.nat(100), (groups, percent) => {
      const count = Math.floor((groups.length * percent) / 100);
      const { kept, heldOut } = holdOut(
        indexes(groups.length),
        count,
        seededRandom(percent),
        Int32Array.from(groups),
      );
      expect([...kept, ...heldOut].sort((a, b) => a - b)).toEqual([...groups.keys()]);
      expect(new Set(Array.from(kept, (row) => groups[row]))).toEqual(new Set(groups));
      expect(heldOut).toHaveLength(Math.min(count, groups.length - new Set(groups).size));
    }),
    seeded,
  );
});

test("the first draws of small seeds are uniform", () => {
  const counts = new Array(6).fill(0);
  for (let seed = 0; seed < 1200; seed++)
    counts[
      ["012", "021", "102", "120", "201", "210"].indexOf(seededRandom(seed).shuffle([0, 1, 2]).join(""))
    ]++;
  // 20.5 is the 0.999 quantile of χ² with five degrees of freedom.
  expect(counts.reduce((total, count) => total + (count - 200) ** 2 / 200, 0)).toBeLessThan(20.5);
});

test("normal draws have mean 0 and deviation 1, and a seed repeats them", () => {
  const draw = () => Float64Array.from({ length: 40_000 }, seededRandom(4).normal);
  const { mean, deviation } = moments(draw());
  expect(Math.max(Math.abs(mean), Math.abs(deviation - 1))).toBeLessThan(0.02);
  expect(draw().slice(0, 9)).toEqual(draw().slice(0, 9));
  expect(() => seededRandom(1.5)).toThrow(/seed must be a whole number/);
});
