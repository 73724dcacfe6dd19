import { Matrix } from "@ml/core";
import { describe, expect, test } from "vitest";
import { adjustedRandIndex, elbow, type KMeansModel, kMeans } from "../src/index.js";
import { blobs, column, fixture, near, squaredDistance, TIMESTAMP } from "./helpers.js";

const scikit = fixture("scikit");

/** The rows that have a centre nearer than their own, beyond rounding. */
function misplacedRows(rows: number[][], { centers, labels }: KMeansModel): number[][] {
  const points = centers.toArray();
  return rows.filter((row, place) => {
    const own = squaredDistance(row, points[labels[place]]);
    return points.some((center) => squaredDistance(row, center) < own * (1 - 1e-7));
  });
}

describe("Lloyd's algorithm", () => {
  test.each(scikit.lloyd)("is scikit-learn's from given centres: k = $k, maxIter = $maxIter", (expected) => {
    const { k, maxIter, weighted } = expected;
    const learner = kMeans({ nClusters: k, init: scikit.X.slice(0, k), tol: 0, maxIter });
    const model = learner.fit(scikit.X, weighted ? { weights: scikit.weights } : {});
    expect([...model.labels]).toEqual(expected.labels);
    expect([...model.centers.data]).toEqual(near(expected.centers.flat()));
    expect(model.inertia).toBeCloseTo(expected.inertia, 8);
    expect([...model.transform(scikit.X).toArray()[119]]).toEqual(near(expected.lastDistances));
    expect(model.warnings).toEqual(maxIter === 1 ? [expect.stringContaining("maxIter")] : []);
  });

  test.each([
    ["one group of centres", blobs(3000, 3), 7],
    ["one group, in long runs of tasks and an odd number of rows", blobs(17_003, 2), 5],
    ["many groups", blobs(3000, 17), 70],
    ["groups of several panels", blobs(3000, 2), 300],
    ["tight clusters far apart", blobs(3000, 5, 6, 1e6), 20],
    ["ties", blobs(1500, 2).map((row) => row.map((cell) => Math.round(3 * cell))), 25],
    ["a far outlier", [...blobs(2500, 4), [1e20, 0, 0, 0]], 12],
  ])("the bounds never hide a nearer centre: %s", (_, rows, nClusters) => {
    for (const options of [{ maxIter: 3 }, {}, { init: "random" }, { batchSize: 256 }] as const) {
      const model = kMeans({ nClusters, nInit: 1, ...options }).fit(rows);
      expect(misplacedRows(rows, model)).toEqual([]);
      expect(model.predict(rows)).toEqual(model.labels);
      // Fewer than three rows are not scored in 32 bits first.
      for (const count of [1, 2, 3])
        expect(model.predict(rows.slice(-count))).toEqual(model.labels.slice(-count));
      if (model.converged) expect(model.sizes).not.toContain(0);
    }
  });

  test("the sums of squares add up", () => {
    const model = kMeans({ nClusters: 2, init: [[0], [12]] }).fit(column([0, 2, 10, 12, 14]));
    expect(model).toMatchObject({
      sizes: [2, 3],
      withinSumOfSquares: [2, 8],
      inertia: 10,
      totalSumOfSquares: expect.closeTo(155.2, 10),
      betweenSumOfSquares: expect.closeTo(145.2, 10),
    });
    expect(model.summary()[1]).toEqual({ cluster: 1, size: 3, withinSumOfSquares: 8, center: [12] });
  });

  test("a whole weight repeats its row, and a weight of 0 removes it", () => {
    const rows = [...blobs(200, 3), [1e6, 0, 0]];
    const weights = rows.map((_, row) => (row < 200 ? row % 4 : 0));
    const learner = kMeans({ nClusters: 4, init: rows.slice(0, 4) });
    const repeated = learner.fit(rows.flatMap((row, place) => new Array(weights[place]).fill(row)));
    const weighted = learner.fit(rows, { weights });
    expect([...weighted.centers.data, weighted.inertia]).toEqual(
      near([...repeated.centers.data, repeated.inertia]),
    );
    for (const batchSize of [null, 32]) {
      expect(Math.max(...kMeans({ batchSize }).fit(rows, { weights }).centers.data)).toBeLessThan(10);
    }
  });

  test("an outlier does not loosen the tolerance", () => {
    const rows = blobs(5000, 2);
    const init = rows.slice(0, 5);
    const plain = kMeans({ nClusters: 5, init }).fit(rows);
    const withOutlier = kMeans({ nClusters: 6, init: [...init, [1e6, 0]] }).fit([...rows, [1e6, 0]]);
    expect(withOutlier.inertia / plain.inertia).toBeCloseTo(1, 4);
  });
});

describe("starts", () => {
  test.each([null, 200])("separate blobs are found on any seed, with a batchSize of %s", (batchSize) => {
    const rows = blobs(3000, 8, 20, 10);
    const truth = rows.map((_, row) => row % 20);
    for (let seed = 0; seed < 10; seed++) {
      expect(adjustedRandIndex(kMeans({ nClusters: 20, batchSize, seed }).fit(rows).labels, truth)).toBe(1);
    }
  });

  test("on small data, no single row would be better off in another cluster", () => {
    const rows = blobs(150, 4);
    const { centers, labels, sizes } = kMeans({ nClusters: 9, nInit: 1 }).fit(rows);
    for (const [place, row] of rows.entries()) {
      // What the row adds to a cluster's sum of squares.
      const costs = centers.toArray().map((center, cluster) => {
        const step = cluster === labels[place] ? -1 : 1;
        return (squaredDistance(row, center) * sizes[cluster]) / (sizes[cluster] + step);
      });
      expect(costs[labels[place]]).toBe(Math.min(...costs));
    }
  });

  test("there are 10 on small data, and 1 on large", () => {
    function startsFor(rowCount: number): number {
      let steps = 0;
      kMeans({ nClusters: 32, maxIter: 1 }).fit(blobs(rowCount, 8), { onProgress: () => steps++ });
      return steps;
    }
    expect([startsFor(200), startsFor(20_000)]).toEqual([10, 1]);
  });

  test("a model's centres can start another fit", () => {
    const rows = blobs(100, 2);
    const { centers, labels } = kMeans({ nClusters: 3 }).fit(rows);
    expect(kMeans({ nClusters: 3, init: centers }).fit(rows)).toMatchObject({ labels, iterations: 1 });
  });

  test("given centres must fit the options and X", () => {
    expect(() => kMeans({ init: [[0], [1]] })).toThrow(/2 centres, and nClusters is 8/);
    expect(() => kMeans({ nClusters: 1, init: [[0]] }).fit(blobs(5, 2))).toThrow(
      /init has 1 column, and X has 2/,
    );
  });
});

describe("hard input", () => {
  test("an offset costs no precision", () => {
    const rows = column([0, 10, 20, 30].map((step) => TIMESTAMP + step));
    const model = kMeans({ nClusters: 2, init: [rows[0], rows[3]] }).fit(rows);
    expect([...model.centers.data, model.inertia]).toEqual([TIMESTAMP + 5, TIMESTAMP + 25, 100]);
    expect([...model.labels]).toEqual([0, 0, 1, 1]);
    expect(model.predict(rows)).toEqual(model.labels);
  });

  test.each([1e-200, 1e-12, 1e100])("a common scale of %s changes no label", (scale) => {
    const rows = blobs(300, 3, 4, 10);
    const labelsOf = (X: number[][]) => kMeans({ nClusters: 4 }).fit(X).labels;
    expect(
      adjustedRandIndex(labelsOf(rows.map((row) => row.map((cell) => cell * scale))), labelsOf(rows)),
    ).toBe(1);
  });

  test.each([{}, { init: "random" }, { init: [[0], [10], [1000]] }, { batchSize: 2 }] as const)(
    "too few distinct rows end at once, with a warning: %j",
    (options) => {
      const model = kMeans({ nClusters: 3, ...options }).fit(column([0.1, 0.1, 0.1, 9, 9]));
      expect(model.inertia).toBe(0);
      expect(model.centers.data.every(Number.isFinite)).toBe(true);
      expect(model.warnings).toEqual([expect.stringContaining("only 2 distinct rows")]);
    },
  );

  test.each([1000, 1e300])("an empty cluster at %s gets the farthest row", (far) => {
    const model = kMeans({ nClusters: 3, init: [[0], [10], [far]] }).fit(column([0, 1, 10, 11, 20, 21]));
    expect([...model.centers.data, model.inertia]).toEqual([0.5, 10.5, 20.5, 1.5]);
  });

  test("a very heavy row that changes cluster leaves the others' mean intact", () => {
    const learner = kMeans({ nClusters: 2, init: [[0], [21]] });
    const model = learner.fit(column([0, 1, 9, 10, 12]), { weights: [1e30, 1, 1e20, 1, 1e25] });
    expect([...model.labels]).toEqual([0, 0, 1, 1, 1]);
    expect([...model.centers.data]).toEqual(near([0, 12 - 3 / (1e5 + 1)], 9));
  });
});

describe("elbow", () => {
  test.each([2, 4, 7])("suggests the number of %i separate blobs", (count) => {
    const { suggestedK, model, warnings } = elbow(blobs(60 * count, 6, count, 8));
    expect([suggestedK, model.sizes, warnings]).toEqual([count, new Array(count).fill(60), []]);
  });

  test("gives the curve and its differences", () => {
    const result = elbow(column([0, 1, 10, 11, 20, 21]), { maxClusters: 4 });
    expect(result.curve.map(({ k, inertia, drop, bend }) => [k, inertia, drop, bend])).toEqual([
      [1, 401.5, null, null],
      [2, 101.5, 300, 200],
      [3, 1.5, 100, 99.5],
      [4, 1, 0.5, null],
    ]);
    expect(String(result)).toMatch(/^3 +1\.5 +99\.6% +100 .*suggested$/m);
  });

  test("never rises, even from poor starts", () => {
    const { curve } = elbow(blobs(300, 10), { maxClusters: 25, nInit: 1, maxIter: 2 });
    expect(curve.slice(1).every(({ drop }) => (drop as number) > 0)).toBe(true);
  });

  test("says when there is no elbow", () => {
    expect(elbow(blobs(1000, 10), { nInit: 3 }).warnings).toEqual([
      expect.stringContaining("no clear elbow"),
    ]);
  });

  test("copes with few distinct rows", () => {
    const suggestions = [[5], [5, 5], [4, 4, 4, 9, 9], [0, 1, 10, 11]].map(
      (cells) => elbow(column(cells)).suggestedK,
    );
    expect(suggestions).toEqual([1, 1, 2, 2]);
  });
});

describe("adjustedRandIndex", () => {
  test("is scikit-learn's", () => {
    expect(adjustedRandIndex(scikit.rand.a, scikit.rand.b)).toBeCloseTo(scikit.rand.index, 12);
    expect(adjustedRandIndex([0, 0, 1, 1], [0, 1, 0, 1])).toBeCloseTo(-0.5, 12);
  });

  test("ignores the labels' names, and is defined for trivial labellings", () => {
    expect(adjustedRandIndex(["a", "a", "b"], [7, 7, -1])).toBe(1);
    expect([
      adjustedRandIndex([0, 0], [1, 1]),
      adjustedRandIndex([0, 1], [1, 0]),
      adjustedRandIndex([0, 0], [0, 1]),
    ]).toEqual([1, 1, 0]);
    expect(() => adjustedRandIndex([0, 1], [0])).toThrow(/labelsB has 1 value for 2 rows/);
  });
});

test("the elbow's shares hold where the inertias underflow", () => {
  const { curve } = elbow([0, 2, 10, 12].map((x) => [1e-200 * x]));
  expect(curve[1].explained).toBeCloseTo(100 / 104, 12);
});

test.each([Number.NaN, Infinity, -Infinity])("predict names a cell of %d in a large matrix", (cell) => {
  const good = new Matrix(
    Float64Array.from({ length: 15_000 }, (_, place) => place % 17),
    [3000, 5],
  );
  const bad = new Matrix(good.data.with(5 * 2900 + 4, cell), good.shape);
  for (const nClusters of [1, 8, 11])
    expect(() => kMeans({ nClusters, nInit: 1 }).fit(good).predict(bad)).toThrow("Row 2900, column 4");
});
