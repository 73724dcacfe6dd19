import { describe, expect, it } from "vitest";
import {
  accuracy,
  averagePrecision,
  balancedAccuracy,
  brier,
  classificationReport,
  confusionMatrix,
  f1,
  kappa,
  mcc,
  precision,
  precisionRecallCurve,
  recall,
  rocAuc,
  rocCurve,
} from "../src/index.js";
import caret from "./fixtures/caret.json" with { type: "json" };
import fixtures from "./fixtures/metrics.json" with { type: "json" };
import { expectClose } from "./helpers.js";

describe("against scikit-learn", () => {
  it.each([...fixtures.classification, ...fixtures.emptyClasses])("labels: $name", (fixture) => {
    const { truth, predictions, labels } = fixture;
    const options = { weights: fixture.weights ?? undefined, classes: fixture.classes ?? undefined };
    for (const [name, metric] of Object.entries({ kappa, mcc, balancedAccuracy })) {
      expect(metric(truth, predictions, options), name).toBeCloseTo(labels[name], 13);
    }
    for (const { average, zeroDivision, ...expected } of labels.averaged) {
      for (const [name, metric] of Object.entries({ precision, recall, f1 })) {
        const value = metric(truth, predictions, { ...options, average, zeroDivision });
        expect(value, `${name}, ${average}, ${zeroDivision}`).toBeCloseTo(expected[name], 13);
      }
    }
  });

  it.each(fixtures.classification)("tied scores: $name", ({ truth, probabilities, curves, ...fixture }) => {
    const weights = fixture.weights ?? undefined;
    expect(brier(truth, probabilities, { weights })).toBeCloseTo(fixture.brier, 13);
    for (const average of ["macro", "weighted"] as const) {
      expect(averagePrecision(truth, probabilities, { weights, average })).toBeCloseTo(
        fixture.averagePrecision[average],
        13,
      );
    }
    const options = { weights, positive: confusionMatrix(truth, truth).classes[1] };
    const points = rocCurve(truth, probabilities, options);
    const others = precisionRecallCurve(truth, probabilities, options);
    expect(points.map(({ threshold }) => threshold)).toEqual([Infinity, ...curves.thresholds]);
    for (const name of ["falsePositiveRate", "truePositiveRate"])
      expectClose(
        points.map((point) => point[name]),
        curves[name],
      );
    for (const name of ["precision", "recall"])
      expectClose(
        others.map((point) => point[name]),
        curves[name],
      );
  });
});

it("orders scores of either sign and any size", () => {
  const scores = [3, -1e-300, 0, 1e300, -0, -2, 5e-324, -1e300, 1 + Number.EPSILON, 1, -2, 0.5];
  const points = rocCurve(
    scores.map((_, row) => row % 2),
    scores,
  );
  expect(points.map(({ threshold }) => threshold + 0)).toEqual([
    Infinity,
    ...new Set(scores.toSorted((a, b) => b - a)),
  ]);
});

it("agrees with caret, with 0 where it has NA", () => {
  const { y, predictions, overall, byClass } = caret;
  expectClose([accuracy(y, predictions), kappa(y, predictions)], [overall.Accuracy, overall.Kappa]);
  expectClose(
    classificationReport(y, predictions).map((row) => [row.precision, row.recall, row.specificity, row.f1]),
    byClass.map((row) => [row.Precision ?? 0, row.Recall, row.Specificity, row.F1 ?? 0]),
  );
});

describe("the positive class", () => {
  it("is the second of two, unless it is named", () => {
    const [truth, predictions] = [[..."nnnyy"], [..."nyyyy"]];
    expect(precision(truth, predictions)).toBe(0.5);
    expect(precision(truth, predictions, { positive: "n" })).toBe(1);
    expect(recall([..."abcc"], [..."abca"], { positive: "c" })).toBe(0.5);
  });

  it("is 1 or true when only one class occurs", () => {
    expect([f1([1, 1], [1, 1]), f1([0, 0], [0, 0]), f1([false], [false], { zeroDivision: 1 })]).toEqual([
      1, 0, 1,
    ]);
  });

  it("owns a lone column of scores", () => {
    expect(rocAuc(["ill", "well"], [0.9, 0.1], { positive: "ill" })).toBe(1);
    expect(averagePrecision(["ill", "well"], [0.9, 0.1], { positive: "ill" })).toBe(1);
  });
});

it.each([1e-200, 1e90])("is unmoved by weights of %d", (weight) => {
  const [truth, predictions] = [
    [0, 0, 1, 1, 1],
    [0, 1, 1, 1, 0],
  ];
  for (const metric of [kappa, mcc, f1, rocAuc, averagePrecision, brier]) {
    expect(metric(truth, predictions, { weights: truth.map(() => weight) })).toBeCloseTo(
      metric(truth, predictions),
      13,
    );
  }
});

it("prints a label's control characters as text", () => {
  const labels = ["a\u001b[2J", "b\u009b\n"];
  for (const printed of [classificationReport(labels, labels), confusionMatrix(labels, labels)]) {
    expect(String(printed).split("\n")).toHaveLength(3);
    expect(String(printed).replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  }
});

it.each<[() => unknown, string]>([
  [() => kappa([1, 1], [1, 1]), "kappa is undefined"],
  [() => f1(["a"], ["a"]), "which is the positive class?"],
  [() => f1([1, 2, 3], [1, 2, 3], { average: "binary" }), "which is the positive class?"],
  [() => f1([1, 2], [1, 2], { positive: "2" }), 'positive is "2", but the classes are 1, 2'],
  [() => f1([1, 2], [1, 2], { positive: 2, average: "macro" }), "has no positive class"],
  [
    () =>
      rocCurve(
        [0, 1, 2],
        [
          [1, 0, 0],
          [0, 1, 0],
          [0, 0, 1],
        ],
      ),
    "name one as the option positive",
  ],
  [() => rocCurve([0, 1], [0, 1], { positive: 2 }), "positive is 2, but the truth has 0, 1"],
  [() => rocCurve([0, 1], [0, 1], { average: "macro" } as object), 'no option "average"'],
  [() => brier([0, 1], [0.5, 2]), "not a probability"],
])("refuses bad input %#", (call, message) => {
  expect(call).toThrow(message);
});
