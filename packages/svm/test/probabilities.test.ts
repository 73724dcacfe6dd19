import { type ClassifierModel, seededRandom } from "@ml/core";
import { describe, expect, test } from "vitest";
import { linearSvc, svc } from "../src/index.js";
import { column } from "./examples.js";

function likeliest(model: ClassifierModel, X: number[][]) {
  return model
    .predictProba(X)
    .toArray()
    .map((row) => model.classes[row.indexOf(Math.max(...row))]);
}

/** Two normal classes whose true log odds are `slope` times the first column. */
function twoClasses(rowCount: number, width: number, slope: number, seed: number) {
  const random = seededRandom(seed);
  const y = Array.from({ length: rowCount }, (_, row) => row % 2);
  const X = y.map((code) =>
    Array.from({ length: width }, (_, at) => random.normal() + (at ? 0 : slope * (code - 0.5))),
  );
  return { X, y };
}

const meanLoss = (probabilities: number[]) =>
  -probabilities.reduce((sum, p) => sum + Math.log(p), 0) / probabilities.length;

describe.each([svc, linearSvc])("$type", (create) => {
  test.each([
    [[0, 10], "ab"],
    [[0, 1, 2, 3, 10], "aaaab"],
    [[0, 1, 2, 3, 4, 5], "abcabc"],
  ])("the likeliest class is the predicted one on %j", (x, labels) => {
    const model = create({ scale: false }).fit(column(x), [...labels]);
    const queries = column([...x, -1e6, 2.5, 5, 1e6]);
    expect(likeliest(model, queries)).toEqual(model.predict(queries));
  });

  test("the same holds among many classes of noise, where votes go round in circles", () => {
    const { X } = twoClasses(700, 4, 0, 1);
    const model = create().fit(
      X.slice(0, 200),
      X.slice(0, 200).map((_, row) => row % 7),
    );
    expect(likeliest(model, X)).toEqual(model.predict(X));
  });

  test("the log loss is near that of the true probabilities", () => {
    const [training, { X, y }] = [twoClasses(1000, 3, 2, 1), twoClasses(3000, 3, 2, 2)];
    const probabilities = create().fit(training.X, training.y).predictProba(X);
    const truth = X.map(([x], row) => 1 / (1 + Math.exp(-2 * x * (2 * y[row] - 1))));
    expect(meanLoss(y.map((code, row) => probabilities.get(row, code)))).toBeLessThan(meanLoss(truth) + 0.04);
  });

  test.each([60, 400])(
    "a model that has learned %i columns of noise by heart is not sure of new rows",
    (width) => {
      const [training, { X, y }] = [twoClasses(150, width, 0, 1), twoClasses(500, width, 0, 2)];
      const probabilities = create({ C: 100 }).fit(training.X, training.y).predictProba(X);
      expect(meanLoss(y.map((code, row) => probabilities.get(row, code)))).toBeLessThan(Math.LN2 + 0.05);
    },
  );
});

test("svc's probabilities are the same if they are first wanted after other work", () => {
  const { X, y } = twoClasses(200, 3, 2, 1);
  const [early, late] = [svc().fit(X, y), svc().fit(X, y)];
  const rows = structuredClone(X);
  const expected = early.predictProba(rows).toArray();
  for (const row of X) row.fill(0);
  svc({ C: 9 }).fit(twoClasses(300, 5, 1, 2).X, twoClasses(300, 5, 1, 2).y);
  expect(late.predictProba(rows).toArray()).toEqual(expected);
});

describe("svc with a fifth of its rows in the second class", () => {
  function unbalanced(rowCount: number, seed: number) {
    const { X, y } = twoClasses(rowCount, 2, 2, seed);
    const isKept = (_: unknown, row: number) => row % 2 === 0 || row % 8 === 1;
    return { X: X.filter(isKept), y: y.filter(isKept) };
  }
  const [training, { X, y }] = [unbalanced(1000, 1), unbalanced(4000, 2)];

  test.each([0.01, 0.1, 1])("C = %d is near the least log loss that its predictions allow", (C) => {
    const model = svc({ C, gamma: 0.1 }).fit(training.X, training.y);
    const [predicted, probabilities] = [model.predict(X), model.predictProba(X)];
    expect(likeliest(model, X)).toEqual(predicted);
    const best = X.map(([x], row) => {
      const truth = 1 / (1 + 4 * Math.exp(-2 * x));
      const allowed = predicted[row] ? Math.max(truth, 0.5) : Math.min(truth, 0.5);
      return y[row] ? allowed : 1 - allowed;
    });
    expect(meanLoss(y.map((code, row) => probabilities.get(row, code)))).toBeLessThan(meanLoss(best) + 0.025);
  });

  test("probabilities rank the rows as decision values do, also where the offset is overruled", () => {
    const model = svc({ C: 0.01 }).fit(training.X, training.y);
    const [decisions, probabilities] = [model.decisionFunction(X) as Float64Array, model.predictProba(X)];
    const order = y.map((_, row) => row).sort((a, b) => decisions[a] - decisions[b]);
    const rises = order
      .slice(1)
      .map((row, at) => probabilities.get(row, 1) - probabilities.get(order[at], 1));
    expect(Math.min(...rises)).toBeGreaterThan(0);
  });

  test("rows that cannot be told apart get the classes' shares", () => {
    const model = svc().fit(column(training.y.map(() => 7)), training.y);
    expect(model.predictProba([[7]]).get(0, 1)).toBeCloseTo(0.2, 2);
  });

  test("so do rows of so little weight that the machine learns nothing", () => {
    const model = svc().fit(training.X, training.y, { weights: training.y.map(() => 1e-9) });
    expect(model.predictProba([[0, 0]]).get(0, 1)).toBeCloseTo(0.2, 2);
  });
});
