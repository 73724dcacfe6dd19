import { Matrix } from "@ml/core";
import { classSchema } from "@ml/core/authoring";
import { describe, expect, it } from "vitest";
import { accuracy, confusionMatrix, logLoss, mae, mape, r2, rmse, rocAuc } from "../src/index.js";
import fixtures from "./fixtures/metrics.json" with { type: "json" };

describe("against scikit-learn", () => {
  it.each(fixtures.classification)("$name", (fixture) => {
    const { truth, predictions, probabilities } = fixture;
    const options = { weights: fixture.weights ?? undefined };
    expect(accuracy(truth, predictions, options)).toBeCloseTo(fixture.accuracy, 13);
    expect(confusionMatrix(truth, predictions, options).counts).toEqual(fixture.confusion);
    expect(logLoss(truth, probabilities, options)).toBeCloseTo(fixture.logLoss, 12);
    for (const average of ["macro", "weighted"] as const) {
      expect(rocAuc(truth, probabilities, { ...options, average })).toBeCloseTo(fixture.rocAuc[average], 13);
    }
  });

  it("takes the second class's column alone", () => {
    const [fixture] = fixtures.classification;
    const second = fixture.probabilities.map((row) => row[1]);
    expect(logLoss(fixture.truth, second)).toBeCloseTo(fixture.logLoss, 12);
    expect(rocAuc(fixture.truth, second)).toBeCloseTo(fixture.rocAuc.macro, 13);
  });

  it.each(fixtures.regression)("$name regression", (fixture) => {
    const options = { weights: fixture.weights ?? undefined };
    expect(rmse(fixture.truth, fixture.predictions, options)).toBeCloseTo(fixture.rmse, 13);
    expect(mae(fixture.truth, fixture.predictions, options)).toBeCloseTo(fixture.mae, 13);
    expect(mape(fixture.truth, fixture.predictions, options)).toBeCloseTo(fixture.mape, 13);
    expect(r2(fixture.truth, fixture.predictions, options)).toBeCloseTo(fixture.r2, 13);
  });
});

describe("a truth that lacks a class", () => {
  const truth = [1, 3, 3];
  const rows = [
    [0.5, 0.25, 0.25],
    [0.25, 0.25, 0.5],
    [0.5, 0.375, 0.125],
  ];

  it("is scored with the classes given", () => {
    expect(logLoss(truth, rows, { classes: [1, 2, 3] })).toBeCloseTo(Math.log(32) / 3, 14);
    expect(rocAuc(truth, rows, { classes: [1, 2, 3] })).toBe((0.75 + 0.5) / 2);
  });

  it("is scored by the column names that predictProba gives", () => {
    const named = new Matrix(Float64Array.from(rows.flat()), [3, 3], classSchema([1, 2, 3]));
    expect(logLoss(truth, named)).toBeCloseTo(Math.log(32) / 3, 14);
    expect(() => logLoss([1, 3, 4], named)).toThrow("Row 2, truth: 4 is not among the classes");
  });

  it("asks for the classes otherwise", () => {
    expect(() => logLoss(truth, rows)).toThrow(/for 3 classes, but the truth has 2.*option classes/);
  });
});

describe("confusionMatrix", () => {
  const matrix = confusionMatrix(["cat", "cat", "dog"], ["cat", "dog", "dog"], {
    classes: ["dog", "cat", "ox"],
  });

  it("is plain data, in the order of the classes given", () => {
    expect(structuredClone(matrix)).toEqual({
      classes: ["dog", "cat", "ox"],
      counts: [
        [1, 0, 0],
        [1, 1, 0],
        [0, 0, 0],
      ],
    });
  });

  it("prints as a table", () => {
    expect(String(matrix).split("\n")).toEqual([
      "actual \\ predicted  dog  cat  ox",
      "dog                   1    0   0",
      "cat                   1    1   0",
      "ox                    0    0   0",
    ]);
  });
});

describe("numerical edges", () => {
  it.each([
    [1.7e12, 1],
    [0, 1e-200],
    [0, 1e300],
  ])("regression metrics hold at offset %d and scale %d", (offset, scale) => {
    const [truth, predictions] = [
      [1, 2, 3, 4],
      [2, 2, 3, 3],
    ].map((values) => values.map((value) => offset + scale * value));
    expect(rmse(truth, predictions) / scale).toBeCloseTo(Math.SQRT1_2, 13);
    expect(mae(truth, predictions) / scale).toBeCloseTo(0.5, 13);
    expect(r2(truth, predictions)).toBeCloseTo(0.6, 13);
  });

  it("ignores a row of weight 0, however large", () => {
    expect(r2([1e300, 1, 3], [0, 1, 2], { weights: [0, 1, 1] })).toBeCloseTo(0.5, 14);
  });

  it("counts a tie as half, and tells the nearest scores apart", () => {
    expect(rocAuc([0, 1, 0, 1], [7, 7, 7, 7])).toBe(0.5);
    expect(rocAuc([0, 1], [1, 1 + Number.EPSILON])).toBe(1);
    expect(rocAuc([0, 1], [1, 2], { classes: [1, 0] })).toBe(0);
  });

  it("gives a finite loss for a sure mistake", () => {
    expect(logLoss([0, 1], [1, 0])).toBeCloseTo(52 * Math.LN2, 12);
  });
});

it.each<[() => unknown, string]>([
  [() => accuracy([1, 2], [1]), "The truth has 2 values, for 1 prediction."],
  [() => rmse([1], [1, 2]), "The truth has 1 value, for 2 predictions."],
  [() => accuracy([], []), "there are no rows"],
  [() => accuracy(["a", null], ["a", "a"]), "Row 1: truth is missing."],
  [() => accuracy([0, 1], ["0", "1"]), "different types"],
  [() => rmse([1, 2], [1, Number.NaN]), "Row 1: predictions is missing."],
  [() => rmse([1], [1], { weight: [1] } as object), 'no option "weight"'],
  [() => rmse([1], [1], { weights: [0] }), "All the weights are 0."],
  [() => r2([5, 5], [5, 5]), "r2 is undefined"],
  [() => mape([0, 5], [5, 5]), "mape is undefined"],
  [() => rocAuc([1, 1], [0.2, 0.4]), "only one class"],
  [() => rocAuc([0, 1], [0.2, 0.4], { weights: [0, 1] }), "only one class"],
  [() => rocAuc([0, 1, 2], [0.2, 0.4, 0.5]), "Give a column for each."],
  [() => logLoss([0, 1], [0.5, 1.5]), "Row 1: 1.5 is not a probability"],
  [() => logLoss([0], [[0.5, 0.25]], { classes: [0, 1] }), "add up to 0.75"],
  [() => logLoss([0], [[1, Number.NaN]]), "Row 0, column 1 of the probabilities is missing."],
  [() => confusionMatrix([1], [2], { classes: [1] }), "Row 0, predictions: 2 is not among the classes"],
])("refuses bad input %#", (call, message) => {
  expect(call).toThrow(message);
});

it("keeps the precision of small errors under tiny weights, and of tiny errors beside huge values", () => {
  expect(rmse([3e-10, -3e-10], [0, 0], { weights: [1e-300, 1e-300] }) / 3e-10).toBeCloseTo(1, 12);
  expect(mae(Float64Array.of(1e300, 4e-300), Float64Array.of(1e300, 0)) / 2e-300).toBeCloseTo(1, 12);
  expect(() => rmse(Float64Array.of(1, Number.NaN), [1, 2])).toThrow("Row 1: truth is missing.");
});
