// Transformers and readers work a block or a tile at a time. These cross the edges of both.
import { expect, test } from "vitest";
import { matchFeatures, moments, readMatrix } from "../src/authoring.js";
import { imputer, Matrix, oneHotEncoder, polynomialFeatures, standardScaler, Table } from "../src/index.js";

const ROWS = 3001;
const cellAt = (row, column) => ((row * 7 + column * 13) % 29) - 11;
const grid = (width) =>
  new Matrix(
    Float64Array.from({ length: ROWS * width }, (_, place) =>
      cellAt(Math.floor(place / width), place % width),
    ),
    [ROWS, width],
  );

test.each([1, 4, 5])("a scaler and its inverse change every cell of %i columns once", (width) => {
  const X = grid(width);
  const model = standardScaler().fit(X);
  const scaled = model.transform(X);
  expect(scaled.data).toEqual(
    X.data.map((cell, at) => (cell - model.mean[at % width]) / model.scale[at % width]),
  );
  const restored = model.inverseTransform(scaled).data;
  expect(restored.every((cell, at) => Math.abs(cell - X.data[at]) < 1e-13)).toBe(true);
});

test.each([standardScaler(), imputer()])("$type names an infinite cell in a late block", (learner) => {
  const X = grid(5);
  const model = learner.fit(X);
  X.data[2999 * 5 + 4] = -Infinity;
  expect(() => model.transform(X)).toThrow("Row 2999, column 4: expected a finite number, got -Infinity");
});

test("the imputer changes only missing cells, and a new level leaves the others their names", () => {
  const X = Table.fromColumns({ size: [-0, null, 3], town: ["Arles", null, "Zug"] });
  const filled = imputer({ strategy: "constant" }).fit(X).transform(X);
  expect(filled.schema.columns[1].levels).toEqual(["Arles", "Zug", "missing"]);
  expect(filled.toArray()).toEqual([
    [-0, 0],
    [0, 2],
    [3, 1],
  ]);
  const middle = imputer({ strategy: "constant", fillValue: "Lund" }).fit(X.select("town"));
  expect(middle.transform([{ town: "Zug" }, { town: null }]).toArray()).toEqual([[2], [1]]);
});

test("polynomials and indicators are right in every tile", () => {
  const X = grid(2);
  const terms = polynomialFeatures({ includeBias: false }).fit(X).transform(X);
  expect(terms.toArray()).toEqual(X.toArray().map(([a, b]) => [a, b, a * a, a * b, b * b]));

  const rows = X.toArray().map(([a], row) => [a, "abc"[row % 3]]);
  const expected = rows.map(([a, level]) => [a, ...[..."abc"].map((other) => Number(other === level))]);
  expect(oneHotEncoder().fit(rows).transform(rows).toArray()).toEqual(expected);
});

test("a table's rows read the same alone and in a batch", () => {
  const table = Table.fromColumns({
    size: [1, null, 3, 4, 5],
    town: ["b", "a", null, "new", "a"],
    day: [new Date(5), new Date(6), null, new Date(8), new Date(9)],
  });
  const { schema } = standardScaler().fit(table.take([0, 1]));
  const expected = [
    [1, 1, 5],
    [NaN, 0, 6],
    [3, NaN, NaN],
    [4, -1, 8],
    [5, 0, 9],
  ];
  expect(readMatrix(matchFeatures(table, schema)).toArray()).toEqual(expected);
  for (const [row, cells] of expected.entries())
    expect(readMatrix(matchFeatures(table.take([row]), schema)).toArray()).toEqual([cells]);
});

test.each([1e-300, 1e-60, 1, 1e60, 1e300])("moments scale with values of %d", (unit) => {
  const { mean, deviation } = moments(Float64Array.of(2, 4, 4, 4, 5, 5, 7, 9).map((value) => value * unit));
  expect(mean / unit).toBeCloseTo(5, 13);
  expect(deviation / unit).toBeCloseTo(2, 13);
});
