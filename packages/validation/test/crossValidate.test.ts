import { Matrix, pipeline, standardScaler, Table, toMatrix } from "@ml/core";
import { knnClassifier, knnRegressor } from "@ml/neighbors";
import { decisionTreeClassifier } from "@ml/tree";
import { describe, expect, it } from "vitest";
import {
  accuracy,
  crossValidate,
  f1,
  kFold,
  leaveOneOut,
  logLoss,
  precision,
  timeSeriesSplit,
} from "../src/index.js";
import caret from "./fixtures/caret.json" with { type: "json" };
import fixtures from "./fixtures/resampling.json" with { type: "json" };
import { column, constant, expectClose, folds, range, type Sighting } from "./helpers.js";

const { X, y } = caret;
const knn = knnClassifier({ nNeighbors: 4 });
const inOrder = (count: number) => kFold({ folds: count, shuffle: false });

describe("against scikit-learn", () => {
  it("gives each fold's test and training scores", async () => {
    const result = await crossValidate(knn, X, y, {
      cv: folds,
      scoring: Object.keys(fixtures.test),
      returnTrainScore: true,
    });
    for (const name in fixtures.test) {
      expectClose(result.scores[name], fixtures.test[name]);
      expectClose(result.train.scores[name], fixtures.train[name]);
    }
  });

  it("gives out-of-fold probabilities in the order of the rows", async () => {
    const result = await crossValidate(knn, X, y, { cv: folds.slice(0, 3), returnProbabilities: true });
    expectClose(result.probabilities.toArray(), fixtures.outOfFold);
    expect(result.predictions).toEqual(fixtures.outOfFold.map((row) => "abc"[row.indexOf(Math.max(...row))]));
  });
});

describe("nothing of the test rows reaches the fit", () => {
  it("not through a scaler", async () => {
    const learner = pipeline({ scale: standardScaler(), model: knnRegressor({ nNeighbors: 1 }) });
    const { models } = await crossValidate(learner, column([0, 2, 4, 100]), [0, 1, 2, 3], {
      cv: inOrder(2),
      returnModels: true,
    });
    expect(models.map(({ steps }) => steps.scale.inverseTransform([[0]]).get(0, 0))).toEqual([52, 1]);
    expect(learner).not.toHaveProperty("predict");
  });

  it("not through a category's levels", async () => {
    const table = Table.fromColumns({ colour: ["red", "blue", "red", "pink"] });
    const { models, warnings } = await crossValidate(decisionTreeClassifier(), table, [0, 1, 0, 1], {
      cv: inOrder(2),
      returnModels: true,
    });
    expect(models.map(({ schema }) => schema.columns[0].levels)).toEqual([
      ["pink", "red"],
      ["blue", "red"],
    ]);
    expect(warnings).toContain('Fold 1: In column "colour", not seen in training: "pink".');
  });

  it.each([
    ["up", 16],
    ["down", 4],
  ] as const)("not through sampling %s", async (sampling, size) => {
    const seen: number[][] = [];
    const watched = {
      ...knn,
      fit(rows, labels) {
        seen.push([...toMatrix(rows).data]);
        return knn.fit(rows, labels);
      },
    };
    const labels = range(40).map((row) => row % 5 === 0);
    const result = await crossValidate(watched, column(range(40)), labels, { cv: inOrder(2), sampling });
    for (const [fold, rows] of seen.entries()) {
      expect(rows.every((row) => row < 20 === (fold === 1))).toBe(true);
      expect([rows.length, rows.filter((row) => labels[row]).length]).toEqual([2 * size, size]);
      expect(new Set(rows).size).toBe(sampling === "up" ? 20 : 8);
    }
    expect([...result.predictedRows]).toEqual(range(40));
  });

  it("not through groups", async () => {
    const groups = range(60).map((row) => Math.floor(row / 4));
    const { predictedFolds } = await crossValidate(constant(), column(groups), groups, { groups });
    expect(range(60).every((row) => predictedFolds[row] === predictedFolds[row - (row % 4)])).toBe(true);
  });
});

it("keeps the columns of a class that a fold did not train on", async () => {
  const options = { cv: leaveOneOut(), returnProbabilities: true };
  const result = await crossValidate(
    knnClassifier({ nNeighbors: 1 }),
    column([0, 5, 6, 10, 11]),
    [..."abbcc"],
    options,
  );
  expect(result.probabilities.columnNames).toEqual(["a", "b", "c"]);
  expect(result.probabilities.toArray()).toEqual([
    [0, 1, 0],
    [0, 1, 0],
    [0, 1, 0],
    [0, 0, 1],
    [0, 0, 1],
  ]);
  expect(result.warnings).toEqual([
    'Fold 0: The class "a" is missing from the training rows, and so never predicted.',
  ]);
});

it("stratifies and shuffles by default, even labels that look like a quantity", async () => {
  const labels = range(30).map((row) => [0.5, 70, 900][Math.floor(row / 10)]);
  const { predictedFolds, mean } = await crossValidate(knn, column(labels), labels);
  expect(mean).toEqual({ accuracy: 1, kappa: 1 });
  expect([...predictedFolds.slice(0, 10)].sort()).toEqual([0, 0, 1, 1, 2, 2, 3, 3, 4, 4]);
  expect([...predictedFolds.slice(0, 10)]).not.toEqual([0, 0, 1, 1, 2, 2, 3, 3, 4, 4]);
});

it("gives the same scores from any container", async () => {
  const records = X.map(([u, v]) => ({ u, v }));
  const { scores } = await crossValidate(knn, X, y);
  for (const rows of [records, Table.fromRecords(records), toMatrix(X)])
    expect((await crossValidate(knn, rows, y)).scores).toEqual(scores);
});

it("weights both the fit and the score", async () => {
  const seen: Sighting[] = [];
  const options = { cv: inOrder(2), weights: [1, 3, 0, 2], scoring: "mae" } as const;
  const { scores } = await crossValidate(
    constant((fit) => seen.push(fit)),
    column(range(4)),
    [4, 8, 100, 5],
    options,
  );
  expect(scores.mae).toEqual([7, 5]);
  expect(seen.map(({ fitOptions }) => Array.from(fitOptions.weights))).toEqual([
    [0, 2],
    [1, 3],
  ]);
});

it("lists only the rows that were held out, as often as they were", async () => {
  const rowsUnder = async (cv) => [
    ...(await crossValidate(constant(), column(range(6)), range(6), { cv })).predictedRows,
  ];
  expect(await rowsUnder(timeSeriesSplit({ folds: 2 }))).toEqual([2, 3, 4, 5]);
  expect(await rowsUnder(kFold({ folds: 2, repeats: 2 }))).toEqual(range(12).map((place) => place >> 1));
});

it("takes the library's functions and the user's own, in any order", async () => {
  const ownAccuracy = (truth, predictions) => accuracy(truth, predictions);
  const ownLoss = {
    name: "ownLoss",
    greaterIsBetter: false,
    scoreProbabilities: (truth, chances) => logLoss(truth, chances),
  };
  const ownF1 = (truth, predictions) => f1(truth, predictions);
  const scoring = [ownAccuracy, logLoss, ownLoss, "accuracy", f1, ownF1];
  for (const [cv, labels] of [
    [folds, y],
    [folds, caret.isA],
    [leaveOneOut(), y],
  ]) {
    const result = await crossValidate(knn, X, labels, { cv, scoring, returnTrainScore: true });
    for (const { mean } of [result, result.train]) {
      expectClose([mean.ownAccuracy, mean.ownLoss, mean.ownF1], [mean.accuracy, mean.logLoss, mean.f1]);
    }
  }
});

describe("a fold that goes wrong", () => {
  it("is reported, and leaves the others and the order of the rows alone", async () => {
    const learner = constant(({ y }) => {
      if (!y.includes(3)) throw new Error("No three.");
    });
    const result = await crossValidate(learner, column(range(6)), [1, 1, 3, 2, 5, 5], {
      cv: inOrder(3),
      scoring: "mae",
    });
    expect([result.scores.mae, result.mean.mae, result.folds[1].error]).toEqual([
      [1, null, 5],
      3,
      "No three.",
    ]);
    expect(result.predictions).toEqual([0, 0, null, null, 0, 0]);
    expect(String(result).split("\n")).toEqual([
      "Cross-validation on 3 folds",
      "metric  mean     sd",
      "mae        3  2.828",
      "Warning: Fold 1: The fit failed. No three.",
    ]);
  });

  it("has no score where the truth allows none", async () => {
    const options = { cv: inOrder(3), scoring: ["accuracy", "kappa", "rocAuc", precision] };
    const labels = [0, 0, 0, 1, 0, 1];
    const { scores, mean, warnings } = await crossValidate(
      knn.with({ nNeighbors: 1 }),
      column(labels),
      labels,
      options,
    );
    expect(scores).toEqual({
      accuracy: [1, 1, 1],
      kappa: [null, 1, 1],
      rocAuc: [null, 1, 1],
      precision: [null, 1, 1],
    });
    expect(mean.kappa).toBe(1);
    expect(warnings).toContain("Fold 0: rocAuc is undefined when the truth has only one class.");
  });

  it("names a bad row by its place in X", async () => {
    const rows = column([...range(19), Number.NaN]);
    await expect(crossValidate(knnRegressor(), rows, range(20))).rejects.toThrow(
      "every fit failed. Row 19, column 0",
    );
  });
});

it.each<[object, string]>([
  [{ folds: 3 }, 'no option "folds"'],
  [{ cv: kFold }, "cv must be a number of folds"],
  [{ cv: [{ trainRows: [0, 1], testRows: [1] }] }, "cv[0] both trains and tests on row 1"],
  [{ cv: [{ trainRows: [0], testRows: [45] }] }, "cv[0].testRows has 45, but the rows are 0 to 44"],
  [{ cv: folds, groups: y }, "both trains and tests on the group of row"],
  [{ cv: kFold(), groups: y }, "use groupKFold"],
  [{ scoring: "rmse" }, "scoring for classification must be one of accuracy"],
  [{ scoring: "constructor" }, "must be one of"],
  [{ scoring: [] }, "scoring is empty"],
  [{ scoring: ["f1", f1] }, 'two metrics named "f1"'],
  [{ scoring: { name: "own" } }, "needs either score or scoreProbabilities"],
  [{ scoring: { name: "seconds", score: () => 1 } }, 'cannot be named "seconds"'],
  [{ scoring: () => Number.NaN }, "gave NaN, and not a finite number"],
  [{ weights: [1] }, "weights has 1 value for 45 rows"],
  [{ timeBudget: -1 }, "timeBudget must be a number of seconds"],
])("refuses bad options %#", async (options, message) => {
  await expect(crossValidate(knn, X, y, options)).rejects.toThrow(message);
});

it("refuses what is not a predictor", async () => {
  await expect(crossValidate(knn.fit(X, y), X, y)).rejects.toThrow("got a fitted model");
  await expect(crossValidate(standardScaler(), X, y)).rejects.toThrow("needs a classifier or a regressor");
  await expect(crossValidate(constant(), X, caret.quantity, { sampling: "up" })).rejects.toThrow(
    "needs a classifier",
  );
});

it("gives each fold its own rows when the folds are too large to keep", async () => {
  const [rowCount, width, foldCount] = [300, 600, 50];
  const cells = Float64Array.from({ length: rowCount * width }, (_, cell) => Math.floor(cell / width));
  const rows = new Matrix(cells, [rowCount, width]);
  const seen: number[][] = [];
  const watcher = constant(({ X: train }) =>
    seen.push(range(train.rowCount).map((row) => train.get(row, 9))),
  );
  await crossValidate(watcher, rows, range(rowCount), { cv: inOrder(foldCount) });
  expect(seen).toEqual(
    range(foldCount).map((fold) => range(rowCount).filter((row) => Math.floor(row / 6) !== fold)),
  );
  // The nearest training row to each of a fold's six is just before or just after them.
  const { predictions } = await crossValidate(knnRegressor({ nNeighbors: 1 }), rows, range(rowCount), {
    cv: inOrder(foldCount),
  });
  expect(predictions.slice(60, 66)).toEqual([59, 59, 59, 66, 66, 66]);
});
