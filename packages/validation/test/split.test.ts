import { Matrix, Table, toMatrix } from "@ml/core";
import { toNdarray } from "@ml/core/ndarray";
import { describe, expect, expectTypeOf, it } from "vitest";
import { guessTask, trainTestSplit } from "../src/index.js";

const sequence = <Value>(length: number, at: (row: number) => Value) =>
  Array.from({ length }, (_, row) => at(row));
const rows = sequence(100, (row) => [row, -row]);
const labels = sequence(100, (row) => (row < 10 ? "rare" : "common"));

describe("trainTestSplit", () => {
  it("puts every row in one part, with its own label", () => {
    const { XTrain, XTest, yTrain, yTest, trainRows, testRows } = trainTestSplit(rows, labels);
    const order = [...trainRows, ...testRows];
    expect(testRows).toHaveLength(25);
    expect(order.toSorted((a, b) => a - b)).toEqual(sequence(100, (row) => row));
    expect([...XTrain, ...XTest]).toEqual(order.map((row) => rows[row]));
    expect([...yTrain, ...yTest]).toEqual(order.map((row) => labels[row]));
    expectTypeOf(XTrain).toEqualTypeOf<number[][]>();
    expectTypeOf(yTest).toEqualTypeOf<("rare" | "common")[]>();
  });

  it.each([
    [0.07, 7],
    [0.251, 26],
    [1, 1],
    [40, 40],
  ])("holds out %d as %d of 100 rows", (testSize, count) => {
    expect(trainTestSplit(rows, { testSize }).XTest).toHaveLength(count);
  });

  it("depends on the seed alone", () => {
    const draw = (seed?: number) => trainTestSplit(rows, undefined, { seed }).testRows;
    expect(draw()).toEqual(draw(0));
    expect(draw(1)).not.toEqual(draw(0));
  });

  it("stratifies classes, as text or as numbers, unless told not to", () => {
    const rareCounts = (y: (string | number)[], stratify?: boolean) =>
      new Set(
        sequence(30, (seed) => {
          const { testRows } = trainTestSplit(rows, y, { testSize: 0.2, seed, stratify });
          return testRows.filter((row) => row < 10).length;
        }),
      );
    expect(rareCounts(labels)).toEqual(new Set([2]));
    expect(rareCounts(labels.map((label) => Number(label === "rare")))).toEqual(new Set([2]));
    expect(rareCounts(labels, false).size).toBeGreaterThan(1);
  });

  it("trains on the only row of a class", () => {
    const y = sequence(100, (row) => row === 7);
    for (let seed = 0; seed < 20; seed++) {
      expect(trainTestSplit(rows, y, { seed, testSize: 0.9 }).trainRows).toContain(7);
    }
  });

  it("holds out the last rows without shuffling", () => {
    const { XTrain, XTest } = trainTestSplit(rows, labels, { shuffle: false, testSize: 2 });
    expect([XTrain, XTest]).toEqual([rows.slice(0, 98), rows.slice(98)]);
  });

  it("gives back the kind of container that came in", () => {
    const expected = trainTestSplit(rows).XTest;
    const records = rows.map(([a, b]) => ({ a, b }));
    const asRecords = expected.map(([a, b]) => ({ a, b }));
    expect(trainTestSplit(records).XTest).toEqual(asRecords);
    expect(trainTestSplit(Table.fromRecords(records)).XTest.toRecords()).toEqual(asRecords);

    const matrix = trainTestSplit(toMatrix(records)).XTest;
    expect(matrix).toBeInstanceOf(Matrix);
    expect([matrix.columnNames, matrix.toArray()]).toEqual([["a", "b"], expected]);

    const { yTest } = trainTestSplit(rows, Int16Array.from(rows.keys()));
    expect(yTest).toEqual(Int16Array.from(expected, ([first]) => first));
  });

  it("splits ndarrays of any stride into ndarrays", () => {
    const reversed = toNdarray(toMatrix(rows)).step(-1, -1);
    const { XTest, yTest, testRows } = trainTestSplit(reversed, reversed.pick(null, 1));
    expect([XTest.shape, yTest.shape]).toEqual([[25, 2], [25]]);
    for (const [place, row] of testRows.entries()) {
      expect([XTest.get(place, 1), XTest.get(place, 0)]).toEqual(rows[99 - row]);
      expect(yTest.get(place)).toBe(99 - row);
    }
  });

  it.each<[() => unknown, string]>([
    [() => trainTestSplit(rows, [1, 2]), "y has 2 values for 100 rows."],
    [() => trainTestSplit([[1]]), "leaves none of 1 row to train on"],
    [() => trainTestSplit([]), "leaves none of 0 rows"],
    [() => trainTestSplit(rows, { testSize: 1.5 }), "testSize must be a share"],
    [() => trainTestSplit(rows, { stratify: true }), "stratify needs y"],
    [() => trainTestSplit(rows, labels, { stratify: true, shuffle: false }), "stratify needs shuffle"],
    [() => trainTestSplit([[1], [2]], ["a", "b"], { stratify: true }), "a class of its own"],
    [() => trainTestSplit([[1], [2]], ["a", null]), "Row 1: y is missing."],
  ])("refuses bad input %#", (call, message) => {
    expect(call).toThrow(message);
  });
});

it.each([
  ["text", ["a", "b", "c"], "classification"],
  ["booleans", [true, null, false], "classification"],
  ["0 and 1", [0, 1, 1, 0], "classification"],
  ["digits", sequence(100, (row) => row % 10), "classification"],
  ["26 equally common codes", sequence(520, (row) => row % 26), "classification"],
  ["counts that thin out", sequence(900, (row) => Math.floor(Math.sqrt(row))), "regression"],
  ["a few prices", sequence(100, (row) => 100 * (1 + (row % 4))), "regression"],
  ["fractions", sequence(100, (row) => (row % 4) / 2), "regression"],
  ["1 to 10, once each", sequence(10, (row) => row + 1), "regression"],
])("guessTask: %s", (_, y, task) => {
  expect(guessTask(y).task).toBe(task);
});
