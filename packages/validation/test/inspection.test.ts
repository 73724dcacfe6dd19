import { type RegressorModel, seededRandom, Table, toMatrix } from "@ml/core";
import { knnClassifier, knnRegressor } from "@ml/neighbors";
import { decisionTreeClassifier, decisionTreeRegressor } from "@ml/tree";
import { describe, expect, it } from "vitest";
import { crossValidate, learningCurve, partialDependence, permutationImportance } from "../src/index.js";
import caret from "./fixtures/caret.json" with { type: "json" };
import fixtures from "./fixtures/resampling.json" with { type: "json" };
import { column, constant, expectClose, folds, range } from "./helpers.js";

const random = seededRandom();
const records = range(2000).map(() => ({
  idle: random.normal(),
  weak: random.normal(),
  strong: random.normal(),
}));
const formula = {
  task: "regression",
  schema: toMatrix(records).schema,
  predict: (rows) => Float64Array.from(toMatrix(rows).toArray(), ([, weak, strong]) => weak + 3 * strong),
} as RegressorModel;
const target = formula.predict(records);

describe("permutationImportance", () => {
  it("finds the R² that each term of a sum is worth: 2b² / Σb²", () => {
    const rows = permutationImportance(formula, records, target);
    expect(rows.map(({ column }) => column)).toEqual(["strong", "weak", "idle"]);
    expectClose(
      rows.map(({ importance }) => importance),
      [1.8, 0.2, 0],
      1,
    );
    expect(rows[2]).toEqual({ column: "idle", importance: 0, sd: 0 });
  });

  it("is positive for a loss too, and shuffles columns together", () => {
    const [row] = permutationImportance(formula, records, target, {
      scoring: "rmse",
      columns: [["weak", 2]],
    });
    expect(row.column).toBe("weak + strong");
    expect(row.importance / Math.sqrt(20)).toBeCloseTo(1, 1);
  });

  it("gives a column the same result whichever others are measured, and leaves X alone", () => {
    const matrix = toMatrix(records);
    expect(permutationImportance(formula, matrix, target, { columns: ["weak"] })[0]).toEqual(
      permutationImportance(formula, records, target)[1],
    );
    expect(matrix.data).toEqual(toMatrix(records).data);
  });

  it("shuffles a category whole, and takes rows that the model has not seen the like of", () => {
    const rows = range(300).map((row) => ({ colour: ["red", "green", "blue"][row % 3], size: row % 7 }));
    const model = decisionTreeClassifier().fit(
      rows,
      rows.map(({ colour }) => colour),
    );
    const others = [...rows, { size: null, colour: "pink" }];
    const warnings: string[] = [];
    const [first] = permutationImportance(
      model,
      others,
      others.map(({ colour }) => colour),
      { onWarning: (text) => warnings.push(text) },
    );
    expect([first.column, warnings.length]).toEqual(["colour", 1]);
    expect(first.importance).toBeCloseTo(2 / 3, 1);
    expect(() => permutationImportance(model, rows, range(300))).toThrow("but the model predicts");
  });

  it("can be cancelled, and refuses bad input", () => {
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort(new Error("Enough.")) };
    expect(() => permutationImportance(formula, records, target, options)).toThrow("Enough.");
    expect(() => permutationImportance(knnRegressor(), records, target)).toThrow(
      "Call the learner's fit first",
    );
    expect(() => permutationImportance(formula, records, target, { columns: ["age"] })).toThrow(
      'no column "age"',
    );
  });
});

describe("partialDependence", () => {
  const averages = (rows) => rows.map(({ average }) => average);

  it("agrees with scikit-learn on classes and on pairs", () => {
    const classifier = knnClassifier({ nNeighbors: 4 }).fit(caret.X, caret.y);
    const byClass = partialDependence(classifier, caret.X, 0, { customValues: { x0: [0, 1.5, 3] } });
    expectClose(
      [..."abc"].map((label) => averages(byClass.filter((row) => row.class === label))),
      fixtures.classDependence,
    );
    const regressor = knnRegressor({ nNeighbors: 4 }).fit(caret.X, caret.quantity);
    const pairs = partialDependence(regressor, caret.X, [1, 0], {
      customValues: { x1: [-1, 1], x0: [0, 1.5, 3] },
    });
    expectClose(averages(pairs), fixtures.pairDependence.flat(2));
    expect(pairs[1]).toMatchObject({ value: -1, secondValue: 1.5 });
  });

  it("spans the middle of a column, and gives each row's curve", () => {
    const rows = partialDependence(formula, records, "strong", { gridResolution: 3, individual: true });
    expectClose(
      rows.map(({ value }) => value),
      [-1.645, 0, 1.645],
      0.7,
    );
    expect(rows[2].average - rows[0].average).toBeCloseTo(3 * (rows[2].value - rows[0].value), 10);
    expect(rows[0].individual[7]).toBeCloseTo(records[7].weak + 3 * rows[0].value, 12);
  });

  it("gives levels and dates as they are, and weights the rows", () => {
    const days = [new Date(0), new Date(864e5)];
    const table = Table.fromColumns({ colour: ["red", "red", "blue", "blue"], day: [...days, ...days] });
    const model = decisionTreeRegressor().fit(table, [0, 1, 10, 11]);
    expect(partialDependence(model, table, "colour")).toEqual([
      { value: "blue", average: 10.5 },
      { value: "red", average: 0.5 },
    ]);
    expect(partialDependence(model, table, "day", { weights: [3, 3, 1, 1] })).toEqual([
      { value: days[0], average: 2.5 },
      { value: days[1], average: 3.5 },
    ]);
    expect(() => partialDependence(model, table, "colour", { customValues: { colour: ["pink"] } })).toThrow(
      'one of "blue", "red"',
    );
    expect(() => partialDependence(model, table, ["day", 1])).toThrow("two different ones");
  });
});

describe("learningCurve", () => {
  it("ends at the cross-validated score", async () => {
    const [learner, cv] = [knnClassifier({ nNeighbors: 4 }), 3];
    const { results, warnings } = await learningCurve(learner, caret.X, caret.y, { cv, scoring: "accuracy" });
    const { mean, train } = await crossValidate(learner, caret.X, caret.y, { cv, returnTrainScore: true });
    expect(results.map(({ trainSize }) => trainSize)).toEqual([3, 10, 17, 23, 30]);
    expect(results[4]).toMatchObject({ testScore: mean.accuracy, trainScore: train.mean.accuracy });
    expect(results[0].testScore).toBeNull();
    expect(warnings[0]).toMatch(/^With 3 rows: The fit failed/);
  });

  it("grows one random sample of the training rows", async () => {
    const samples: unknown[][] = [];
    const learner = constant(({ y }) => samples.push(y));
    await learningCurve(learner, column(range(45)), range(45), {
      cv: folds.slice(0, 1),
      trainSizes: [20, 5],
    });
    expect(samples.map(({ length }) => length)).toEqual([5, 20]);
    expect(samples[1]).toEqual(expect.arrayContaining(samples[0]));
    expect(folds[0].trainRows).toEqual(expect.arrayContaining(samples[1]));
    expect(samples[0]).not.toEqual(folds[0].trainRows.slice(0, 5));
    await expect(learningCurve(learner, column(range(45)), range(45), { trainSizes: [37] })).rejects.toThrow(
      "a fold trains on 36 rows",
    );
  });
});
