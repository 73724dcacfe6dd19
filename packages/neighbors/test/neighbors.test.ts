import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { loadModel, pipeline, standardScaler } from "@ml/core";
import { describe, expect, expectTypeOf, test } from "vitest";
import { knnClassifier, knnRegressor, nearestNeighbors } from "../src/index.js";

const T = 1.7e12;
const ALGORITHMS = ["kdTree", "brute"] as const;
const column = (values: number[]) => values.map((value) => [value]);
const closeTo = (values: number[]) => values.map((value) => expect.closeTo(value, 10));

describe("scikit-learn's answers", () => {
  const { X, y, labels, queries, votes, searches } = JSON.parse(
    readFileSync(new URL("fixtures/neighbors.json", import.meta.url), "utf8"),
  );

  test.each(votes)("classes, probabilities and means with $options", (expected) => {
    const classifier = knnClassifier(expected.options).fit(X, labels);
    expect(classifier.predict(queries)).toEqual(expected.labels);
    expect(classifier.predictProba(queries).toArray()).toEqual(expected.probabilities.map(closeTo));
    expect([...knnRegressor(expected.options).fit(X, y).predict(queries)]).toEqual(closeTo(expected.means));
  });

  test.each(searches)("neighbours with $options", ({ options, nearest, within, ownNearest, ownWithin }) => {
    const model = nearestNeighbors(options).fit(X);
    const roughly = (lists) => lists.map(({ rows, distances }) => ({ rows, distances: closeTo(distances) }));
    expect(model.kNeighbors(queries)).toEqual(roughly(nearest));
    expect(model.radiusNeighbors(queries)).toEqual(roughly(within));
    expect(model.kNeighbors().slice(0, 8)).toEqual(roughly(ownNearest));
    expect(model.radiusNeighbors().slice(0, 8)).toEqual(roughly(ownWithin));
    expect(model.transform(queries).toArray()).toEqual(nearest.map(({ distances }) => closeTo(distances)));
    expect(model.transform(queries).columnNames).toEqual(["distance1", "distance2", "distance3"]);
  });
});

describe.each(ALGORITHMS)("by %s", (algorithm) => {
  test("an offset of a timestamp costs no precision", () => {
    const model = nearestNeighbors({ nNeighbors: 2, algorithm }).fit(
      column([0, 10, 20, 30].map((x) => T + x)),
    );
    expect(model.kNeighbors([[T + 21]])).toEqual([{ rows: [2, 3], distances: [1, 9] }]);
  });

  test("50,000 copies of one point neither overflow the stack nor hide another", () => {
    const X = [...Array.from({ length: 50_000 }, () => [1, 1]), [2, 2]];
    const model = knnClassifier({ nNeighbors: 1, algorithm }).fit(
      X,
      X.map(([x]) => (x === 1 ? "a" : "b")),
    );
    expect(
      model.predict([
        [1, 1],
        [2, 2],
      ]),
    ).toEqual(["a", "b"]);
    expect(model.kNeighbors([[1, 1]], { nNeighbors: 3 })[0].rows).toEqual([0, 1, 2]);
  });

  test("values that double from row to row are searched rightly", () => {
    const X = column(Array.from({ length: 2000 }, (_, row) => 2 ** (row - 1000)));
    const lists = nearestNeighbors({ nNeighbors: 1, algorithm }).fit(X).kNeighbors();
    expect(lists.slice(1)).toEqual(X.slice(0, -1).map((distances, row) => ({ rows: [row], distances })));
  });

  test("a row is left out of its own neighbours, and its copies are not", () => {
    const model = nearestNeighbors({ nNeighbors: 2, radius: 0, algorithm }).fit(column([5, 5, 5, 5, 6]));
    expect(model.kNeighbors().map(({ rows }) => rows)).toEqual([
      [1, 2],
      [0, 2],
      [0, 1],
      [0, 1],
      [0, 1],
    ]);
    expect(model.radiusNeighbors().map(({ rows }) => rows)).toEqual([
      [1, 2, 3],
      [0, 2, 3],
      [0, 1, 3],
      [0, 1, 2],
      [],
    ]);
  });
});

describe("votes", () => {
  test("of equally near rows the earliest counts, and of tied classes the first wins", () => {
    const fit = (nNeighbors: number) =>
      knnClassifier({ nNeighbors }).fit(column([1, -1]), ["b", "a"] as const);
    expect(fit(1).predict([[0]])).toEqual(["b"]);
    expect(fit(2).predict([[0]])).toEqual(["a"]);
    expectTypeOf(fit(1).predict([[0]])).toEqualTypeOf<("a" | "b")[]>();
  });

  test("with distance weights, neighbours at distance 0 alone count", () => {
    const model = knnRegressor({ nNeighbors: 3, weights: "distance" }).fit(column([0, 0, 1]), [1, 3, 100]);
    expect([...model.predict([[0]])]).toEqual([2]);
  });

  test.each([2 ** -1070, 1, 2 ** 1000])("distance weights hold at a scale of %d", (scale) => {
    const model = knnRegressor({ nNeighbors: 2, weights: "distance" }).fit(column([0, 4 * scale]), [0, 8]);
    expect(model.predict([[scale]])[0]).toBeCloseTo(2, 12);
  });

  test("the mean of huge targets does not overflow", () => {
    const model = knnRegressor({ nNeighbors: 2 }).fit(column([0, 1]), [1.5e308, 1.7e308]);
    expect(model.predict([[0]])[0] / 1.6e308).toBeCloseTo(1, 14);
  });

  test("a scaler before the model lets a small column count", () => {
    const X = [
      { age: 20, salary: 50_100 },
      { age: 60, salary: 50_000 },
      { age: 65, salary: 90_000 },
    ];
    const labels = ["young", "old", "old"];
    const model = knnClassifier({ nNeighbors: 1 });
    const query = [{ age: 21, salary: 50_000 }];
    expect(model.fit(X, labels).predict(query)).toEqual(["old"]);
    expect(pipeline({ scale: standardScaler(), model }).fit(X, labels).predict(query)).toEqual(["young"]);
  });
});

describe("refusals", () => {
  const X = column([1, 2, 3]);

  test("more neighbours than rows", () => {
    expect(() => knnRegressor().fit(X, [1, 2, 3])).toThrow("nNeighbors is 5, but training has only 3 rows.");
    const model = nearestNeighbors().fit(X);
    expect(model.radiusNeighbors([[0]])).toEqual([{ rows: [0], distances: [1] }]);
    expect(() => model.kNeighbors(X)).toThrow("nNeighbors is 5");
    expect(() => model.transform(X)).toThrow("nNeighbors is 5");
    expect(() => model.kNeighbors(undefined, { nNeighbors: 3 })).toThrow("2 rows besides");
  });

  test("bad options of a query", () => {
    const model = nearestNeighbors().fit(X);
    expect(() => model.kNeighbors(X, { nNeighbors: 0 })).toThrow("nNeighbors must be a whole number");
    expect(() => model.kNeighbors(X, { k: 2 } as object)).toThrow('no option "k"');
    expect(() => model.kNeighbors(X, 2 as unknown as object)).toThrow("options must be an object");
    expect(() => model.radiusNeighbors(X, { radius: -1 })).toThrow("radius must be a number (at least 0)");
  });
});

test("a large saved model gives the same answers in a new process that may not compile strings", () => {
  const X = Array.from({ length: 3000 }, (_, row) => [Math.sin(row), Math.cos(3 * row)]);
  const model = knnClassifier({ weights: "distance" }).fit(
    X,
    X.map((_, row) => row % 2),
  );
  const queries = X.map(([a, b]) => [b, a]);
  const script = `
    import { readFileSync } from "node:fs";
    import { loadModel } from "@ml/core";
    import { knnClassifier } from "@ml/neighbors";
    const [saved, queries] = JSON.parse(readFileSync(0, "utf8"));
    const model = loadModel(saved, [knnClassifier]);
    console.log(JSON.stringify([model.classes, model.predict(queries), model.predictProba(queries).toArray()]));`;
  const saved = JSON.stringify(model);
  const output = execFileSync(
    process.execPath,
    ["--disallow-code-generation-from-strings", "--input-type=module", "-e", script],
    {
      cwd: new URL("..", import.meta.url),
      input: JSON.stringify([saved, queries]),
      encoding: "utf8",
    },
  );
  expect(JSON.parse(output)).toEqual([[0, 1], model.predict(queries), model.predictProba(queries).toArray()]);
  expect(() => loadModel(saved.slice(0, -100), [knnClassifier])).toThrow(/damaged/);
});
