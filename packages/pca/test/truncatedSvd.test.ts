import {
  loadModel,
  pipeline,
  SparseMatrix,
  seededRandom,
  setMemoryLimit,
  setThreads,
  toSparse,
} from "@ml/core";
import { contractChecks } from "@ml/core/contract";
import { afterEach, describe, expect, test } from "vitest";
import { pca, truncatedSvd } from "../src/index.js";
import { expectClose, normalRows, readFixture } from "./helpers.js";

afterEach(() => {
  setThreads();
  setMemoryLimit();
});

describe("the contract", () => {
  const checks = contractChecks(truncatedSvd(), {
    types: [truncatedSvd],
    missing: "refuses",
    weights: "repeat",
    invariantTo: [],
  });
  for (const { name, run } of checks) test(name, run);
});

/** Each row has a few cells, most often in the first columns. */
function sparseRows(rowCount: number, width: number): SparseMatrix {
  const random = seededRandom(width);
  const entries = Array.from(
    { length: 5 * rowCount },
    (_, cell) => [cell % rowCount, Math.floor(width * random.uniform() ** 3), random.uniform()] as const,
  );
  return SparseMatrix.fromEntries(entries, [rowCount, width]);
}

const learners = { truncatedSvd, pca };

describe.each(["truncatedSvd", "pca"] as const)("%s", (name) => {
  const create = (nComponents: number) => learners[name]({ nComponents });

  for (const { shape, X: arrays, nComponents, [name]: expected } of readFixture("sparse")) {
    test.each(["sparse", "dense"])(`equals scikit-learn's on a %s ${shape.join(" × ")}`, (kind) => {
      const sparse = new SparseMatrix(arrays, shape);
      const contain = (rows: number[][]) => (kind === "sparse" ? toSparse(rows) : rows);
      const model = create(nComponents).fit(contain(sparse.toArray()));
      expect(model.warnings).toEqual([]);
      expectClose(model.singularValues, expected.singularValues);
      expectClose(model.explainedVariance, expected.explainedVariance, 1e-7);
      expectClose(model.explainedVarianceRatio, expected.explainedVarianceRatio, 1e-7);
      expectClose(model.components.toArray(), expected.components, 1e-6);
      const doubled = sparse
        .take([0, 1])
        .toArray()
        .map((row) => row.map((cell) => 2 * cell));
      expectClose(model.transform(contain(doubled)).toArray(), expected.scores, 1e-6);
      expectClose(model.inverseTransform(expected.scores.slice(0, 1)).toArray(), expected.restored, 1e-6);
    });
  }

  test("fits a sparse matrix that would not fit dense, alike on any number of threads", () => {
    const X = sparseRows(4000, 6000);
    setMemoryLimit(2 ** 25);
    const [one, three] = [1, 3].map((threads) => {
      setThreads(threads);
      return JSON.stringify(create(3).fit(X));
    });
    expect(three === one).toBe(true);
    setMemoryLimit(2 ** 20);
    expect(() => create(3).fit(X)).toThrow(/4,000 rows of 6,000 columns needs about/);
  });

  test("long columns, which get no transposed copy, give the exact solver's result on any number of threads", () => {
    const X = sparseRows(4001, 130);
    const [one, three] = [1, 3].map((threads) => {
      setThreads(threads);
      return create(5).fit(X);
    });
    expect(JSON.stringify(three)).toBe(JSON.stringify(one));
    const exact = create(130).fit(X.toArray());
    expectClose(one.singularValues, exact.singularValues.slice(0, 5));
    expectClose(one.components.toArray(), exact.components.toArray().slice(0, 5), 1e-6);
  });

  test("a whole weight repeats a sparse row", () => {
    const X = sparseRows(150, 200);
    const weights = Array.from({ length: 150 }, (_, row) => row % 3);
    const weighted = create(3).fit(X, { weights });
    const repeated = create(3).fit(X.take(weights.flatMap((weight, row) => new Array(weight).fill(row))));
    expectClose(weighted.singularValues, repeated.singularValues);
    expectClose(weighted.explainedVarianceRatio, repeated.explainedVarianceRatio, 1e-7);
    expectClose(weighted.components.toArray(), repeated.components.toArray(), 1e-6);
  });

  test.each([300, 100])("timestamps among %i sparse rows cost the other components nothing", (rowCount) => {
    const rows = sparseRows(rowCount, 140)
      .toArray()
      .map((row, place) => row.with(7, 1.7e12 + 1000 * place));
    const [sparse, exact] = [create(4).fit(toSparse(rows)), create(Math.min(rowCount, 140)).fit(rows)];
    expect(sparse.warnings).toEqual([]);
    for (const field of ["singularValues", "explainedVarianceRatio"] as const)
      expectClose(
        sparse[field].map((value, place) => value / exact[field][place]),
        [1, 1, 1, 1],
        1e-6,
      );
    expectClose(sparse.components.toArray(), exact.components.toArray().slice(0, 4), 1e-6);
  });
});

test.each([0, 1.7e12])(
  "pca scales and scores a many-level category as it does its indicators, beside %d",
  (offset) => {
    const records = normalRows(600, 2).map(([a, b], row) => ({
      a: offset + Math.round(100 * a),
      b,
      level: `level ${Math.floor(100 * Math.abs(a + b)) + (row % 2)}`,
    }));
    const indicators = toSparse(records).toArray();
    const learner = pca({ nComponents: 2, scale: true, whiten: true, tol: 1e-12 });
    const model = learner.fit(records);
    expect(model.solver).toBe("randomized");
    const exact = learner.with({ svdSolver: "full" }).fit(indicators);
    expectClose(model.transform(records).toArray(), exact.transform(indicators).toArray(), 1e-9);
  },
);

test("scores that overflow are refused with their row", () => {
  const ones = new Array(130).fill(1);
  const model = truncatedSvd({ nComponents: 1 }).fit([ones]);
  const huge = ones.map(() => 1e308);
  for (const X of [[ones, huge], toSparse([ones, huge])])
    expect(() => model.transform(X)).toThrow(/Row 1.*overflow/);
  expect(() => model.transform([huge])).toThrow(/Row 0.*overflow/);
});

describe("truncatedSvd", () => {
  test("the singular values of a many-level category are the roots of its counts, ties and all", () => {
    const counts = Array.from({ length: 300 }, (_, level) => (level < 20 ? 9 : 1 + (level % 4)));
    const records = counts.flatMap((count, level) => new Array(count).fill({ level: `level ${level}` }));
    const { singularValues } = truncatedSvd({ nComponents: 23 }).fit(records);
    expectClose(singularValues, [...new Array(20).fill(3), 2, 2, 2]);
  });

  test("components beyond the rank have a singular value of 0, and stay orthonormal", () => {
    const X = SparseMatrix.fromEntries(
      [
        [0, 5, 3],
        [0, 9, 4],
        [7, 5, 6],
        [7, 9, 8],
      ],
      [200, 150],
    );
    const model = truncatedSvd({ nComponents: 3 }).fit(X);
    expect(model.warnings).toEqual([]);
    expectClose(model.singularValues, [Math.sqrt(125), 0, 0]);
    expectClose(model.transform(model.components).toArray(), [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ]);
  });

  test("one row, or equal rows, have a direction and no variance", () => {
    for (const rowCount of [1, 4]) {
      const model = truncatedSvd({ nComponents: 1 }).fit(new Array(rowCount).fill([3, 4]));
      expectClose(model.components.toArray(), [[0.6, 0.8]]);
      expectClose(model.singularValues, [5 * Math.sqrt(rowCount)]);
      expect([model.explainedVariance, model.explainedVarianceRatio]).toEqual([[0], [0]]);
    }
  });

  test("what cannot be analysed is refused with its cause", () => {
    const learner = truncatedSvd();
    const withCell = (value: number) => SparseMatrix.fromEntries([[2, 140, value]], [5, 200]);
    expect(() => learner.fit(withCell(0))).toThrow("every cell is 0");
    expect(() => learner.fit(withCell(Infinity))).toThrow(/Row 2, column 140.*Infinity/);
    for (const value of [1e200, 1e-200])
      expect(() => learner.fit(withCell(value))).toThrow("column 140 overflow or underflow");
    expect(truncatedSvd({ maxIter: 1 }).fit(sparseRows(300, 300)).warnings[0]).toMatch(
      /did not reach.*maxIter/,
    );
  });

  test("a row's scores depend on neither its batch nor its container, and survive saving", () => {
    const X = sparseRows(300, 200);
    const model = pipeline({ reduce: truncatedSvd({ nComponents: 19 }) }).fit(X);
    const copy = loadModel(JSON.stringify(model), [pipeline, truncatedSvd]);
    const scores = model.transform(X);
    expect(scores.columnNames.slice(0, 2)).toEqual(["SV1", "SV2"]);
    expect(copy.transform(X.toArray()).toArray()).toEqual(scores.toArray());
    for (const row of [X.take([17]), X.take([17]).toArray()])
      expect(copy.transform(row).toArray()).toEqual([scores.toArray()[17]]);
  });

  test("it gives the components that exist, with a warning", () => {
    const model = truncatedSvd({ nComponents: 100 }).fit(sparseRows(7, 300));
    expect(model.transform(sparseRows(2, 300)).shape).toEqual([2, 7]);
    expect(model.warnings).toEqual([
      "nComponents is 100, but 7 rows and 300 columns have at most 7 components.",
    ]);
  });

  test("all the components restore X", () => {
    const X = normalRows(9, 6);
    const model = truncatedSvd({ nComponents: 6 }).fit(X);
    expectClose(model.inverseTransform(model.transform(X)).toArray(), X);
  });
});
