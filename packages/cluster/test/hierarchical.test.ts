import { loadModel } from "@ml/core";
import { describe, expect, test } from "vitest";
import { hierarchical } from "../src/index.js";
import { blobs, column, fixture, near, squaredDistance, TIMESTAMP } from "./helpers.js";

const hclust = fixture("hclust");
const scikit = fixture("scikit");
const LINKAGES = ["ward", "ward.D", "single", "complete", "average", "weighted"] as const;

const square = (rows: number[][]) => rows.map((a) => rows.map((b) => Math.sqrt(squaredDistance(a, b))));
const condensed = (rows: number[][]) => square(rows).flatMap((distances, row) => distances.slice(row + 1));

describe("references", () => {
  test.each(hclust.cases)(
    "R's $linkage on $table rows, $metric",
    ({ table, linkage, metric, heights, cutAt5 }) => {
      const model = hierarchical({ linkage, metric, nClusters: 5 }).fit(hclust.tables[table]);
      expect([...model.heights]).toEqual(near(heights));
      expect([...model.labels]).toEqual(cutAt5);
    },
  );

  test("merges and the leaf order are SciPy's", () => {
    const model = hierarchical().fit(scikit.X.slice(0, 25));
    expect(model.merges.toArray()).toEqual(scikit.ward.merges.map((merge) => near(merge)));
    expect([...model.order]).toEqual(scikit.ward.order);
  });

  test("cosine distances are SciPy's", () => {
    const model = hierarchical({ linkage: "average", metric: "cosine" }).fit(scikit.X.slice(0, 25));
    expect([...model.heights]).toEqual(near(scikit.cosineHeights));
  });
});

describe("given distances", () => {
  test.each(LINKAGES)("%s gives the tree of the rows, from either layout", (linkage) => {
    const rows = blobs(70, 3);
    const expected = near(hierarchical({ linkage }).fit(rows).merges.data);
    const learner = hierarchical({ linkage, metric: "precomputed" });
    expect([...learner.fit(square(rows)).merges.data]).toEqual(expected);
    expect([...learner.fit(condensed(rows)).merges.data]).toEqual(expected);
  });

  test.each([
    ["narrow", blobs(1300, 2, 5, 4)],
    ["wide", blobs(1300, 101)],
    ["tight and far apart", blobs(900, 3, 4, 1e7)],
    ["repeated", blobs(700, 3).map((_, row, rows) => rows[(row * row) % 97])],
    ["ever sparser", column(Array.from({ length: 700 }, (_, row) => row ** 2.1))],
  ])("the linear-memory methods agree with the matrix on %s rows", (_, rows) => {
    const distances = Float64Array.from(condensed(rows));
    for (const linkage of ["ward", "single"] as const) {
      const expected = hierarchical({ linkage, metric: "precomputed" }).fit(distances);
      const model = hierarchical({ linkage }).fit(rows);
      const gaps = model.heights.map(
        (height, merge) => Math.abs(height - expected.heights[merge]) / (1 + height),
      );
      expect(Math.max(...gaps)).toBeLessThan(1e-8);
      expect(model.cut(20)).toEqual(expected.cut(20));
    }
  });

  test("a loaded model predicts from distances to the training rows", () => {
    const model = hierarchical({ metric: "precomputed" }).fit(condensed(column([0, 1, 10])));
    const loaded = loadModel(JSON.stringify(model), [hierarchical]);
    expect([...loaded.predict([[9, 8, 1]]), ...loaded.predict([[2, 1, 8]])]).toEqual([1, 0]);
  });

  test("what is not a table of distances is refused", () => {
    const { fit } = hierarchical({ metric: "precomputed" });
    const twoRows = (...cells: number[]) => [cells.slice(0, 2), cells.slice(2)];
    expect(() => fit(blobs(3, 2))).toThrow(/square/);
    expect(() => fit([1, 2])).toThrow(/each pair/);
    expect(() => fit([1, Number.NaN, 2])).toThrow(/rows 0 and 2 is NaN/);
    expect(() => fit(twoRows(0, -1, -1, 0))).toThrow(/is -1/);
    expect(() => fit(twoRows(0, 1, 2, 0))).toThrow(/way back/);
    expect(() => fit(twoRows(1, 0.5, 0.5, 1))).toThrow(/itself/);
  });
});

describe("cuts", () => {
  const rows = column([0, 1, 4, 10, 18]);

  test("Ward's heights are those of squared distances", () => {
    expect([...hierarchical().fit(rows).heights]).toEqual(near([1, 4.04145188, 8, 19.10671784], 7));
  });

  test("a cut by height makes the merges at that height", () => {
    const model = hierarchical({ linkage: "single", distanceThreshold: 3 }).fit(rows);
    expect([[...model.labels], model.sizes, model.clusterCount]).toEqual([[0, 0, 0, 1, 2], [3, 1, 1], 3]);
    expect([...model.cutAtHeight(2.9)]).toEqual([0, 0, 1, 2, 3]);
    expect([...model.cutAtHeight(0)]).toEqual([0, 1, 2, 3, 4]);
    expect([...model.cutAtHeight(Infinity)]).toEqual([0, 0, 0, 0, 0]);
    expect([...model.predict(column([6.9, 7.1, 100]))]).toEqual([0, 1, 2]);
    expect(() => model.cut(6)).toThrow(/from 1 to the 5 rows/);
  });

  test.each(LINKAGES)("tied heights give exactly k clusters under %s", (linkage) => {
    const model = hierarchical({ linkage }).fit(column([0, 1, 2, 3, 4, 5]));
    for (let k = 1; k <= 6; k++) expect(new Set(model.cut(k)).size).toBe(k);
  });

  test('"auto" cuts where the heights jump', () => {
    const countIn = (X: number[][]) => hierarchical({ nClusters: "auto" }).fit(X).clusterCount;
    expect([blobs(200, 6, 4, 8), column([5, 5, 5, 5]), column([5])].map(countIn)).toEqual([4, 1, 1]);
  });

  test("parting equal rows is reported", () => {
    const warningsAt = (nClusters: number) => hierarchical({ nClusters }).fit(column([4, 4, 9])).warnings;
    expect([warningsAt(2), warningsAt(3)]).toEqual([[], [expect.stringContaining("distance of 0")]]);
  });

  test("options that contradict each other are refused", () => {
    expect(() => hierarchical({ nClusters: 2, distanceThreshold: 1 })).toThrow(/not both/);
    expect(() => hierarchical({ metric: "manhattan" })).toThrow(/Euclidean/);
  });
});

describe("hard input", () => {
  test.each(["single", "ward"] as const)("%s copes with 20,000 ever sparser rows", (linkage) => {
    const model = hierarchical({ linkage }).fit(column(Array.from({ length: 20_000 }, (_, row) => row ** 2)));
    expect(new Set(model.order).size).toBe(20_000);
    if (linkage === "single") expect([model.sizes, model.heights.at(-1)]).toEqual([[19_999, 1], 39_997]);
  });

  test("Ward's method copes with 50,000 copies of a row", () => {
    const model = hierarchical().fit([...new Array(50_000).fill([0.1, 0.1]), [1.1, 0.1]]);
    expect([model.sizes, model.heights.at(-2)]).toEqual([[50_000, 1], 0]);
    expect(model.heights.at(-1)).toBeCloseTo(Math.sqrt((2 * 50_000) / 50_001), 12);
  });

  test.each(LINKAGES)("%s does not depend on an offset or a common scale", (linkage) => {
    const rows = blobs(50, 2).map((row) => row.map((cell) => Math.round(4096 * cell)));
    const { heights } = hierarchical({ linkage }).fit(rows);
    for (const [scale, shift] of [
      [1, TIMESTAMP],
      [1e-200, 0],
      [1e200, 0],
    ]) {
      const moved = hierarchical({ linkage }).fit(rows.map((row) => row.map((cell) => cell * scale + shift)));
      expect([...moved.heights.map((height) => height / scale)]).toEqual(near(heights, 7));
    }
  });
});

test.each(["ward", "single", "average"] as const)(
  "%s refuses a cell that would make all other heights 0",
  (linkage) => {
    const rows = [0, 1, 3, 7, 15, 31].map((x) => [x]);
    expect(hierarchical({ linkage }).fit([...rows, [1e130]]).heights[0]).toBe(1);
    expect(() => hierarchical({ linkage }).fit([...rows, [-1e200]])).toThrow(/1.0e\+200 from the rest/);
    expect(hierarchical({ linkage }).fit(rows.map(([x]) => [1e200 * x])).heights[0] / 1e200).toBeCloseTo(
      1,
      12,
    );
  },
);
