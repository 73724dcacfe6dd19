import { pipeline, toSparse } from "@ml/core";
import { expect, test } from "vitest";
import { countVectorizer, hashingVectorizer, multinomialNaiveBayes } from "../src/index.js";
import { expectClose } from "./helpers.js";

// Example 13.1 of Manning, Raghavan and Schütze, Introduction to Information Retrieval.
const DOCUMENTS = [
  "Chinese Beijing Chinese",
  "Chinese Chinese Shanghai",
  "Chinese Macao",
  "Tokyo Japan Chinese",
];
const IS_CHINA = [true, true, true, false];
const textbook = () =>
  pipeline({ words: countVectorizer(), model: multinomialNaiveBayes() }).fit(DOCUMENTS, IS_CHINA);

test("the textbook's example", () => {
  const china = (3 / 4) * (3 / 7) ** 3 * (1 / 14) ** 2;
  const other = (1 / 4) * (2 / 9) ** 5;
  const { data } = textbook().predictProba(["Chinese Chinese Chinese Tokyo Japan", "unknown"]);
  expectClose(data, [other / (china + other), china / (china + other), 1 / 4, 3 / 4]);
});

test("the most telling terms are those likelier in the class than in the rest", () => {
  const { model } = textbook().steps;
  const ratio = (value: number) => expect.closeTo(Math.log(value), 12);
  expect(model.topTerms(2)).toEqual([
    { class: false, term: "japan", logRatio: ratio(2 / 9 / (1 / 14)), count: 1 },
    { class: false, term: "tokyo", logRatio: ratio(2 / 9 / (1 / 14)), count: 1 },
    { class: true, term: "chinese", logRatio: ratio(3 / 7 / (2 / 9)), count: 5 },
    { class: true, term: "beijing", logRatio: ratio(2 / 14 / (1 / 9)), count: 1 },
  ]);
  expect(model.topTerms()).toHaveLength(6);
  expect(String(model.topTerms(1))).toMatch(/^class +term +logRatio +count\n/);
  expect(() => model.topTerms(0)).toThrow(/at least 1; got 0/);
});

const X = [
  [2, 0],
  [0, 2],
];

test("priors go by label or by place, and one of 0 rules its class out", () => {
  const fit = (classPrior: number[] | Record<string, number>) =>
    multinomialNaiveBayes({ classPrior }).fit(X, ["b", "a"]);
  expectClose(fit({ b: 3, a: 1 }).predictProba([[0, 0]]).data, [0.25, 0.75]);
  expect(
    fit([0, 1])
      .predictProba([[0, 50]])
      .toArray(),
  ).toEqual([[0, 1]]);
  expect(() => fit([1, 1, 1])).toThrow(/each of the classes "a", "b"; got an array of 3/);
  expect(() => fit({ a: 1, c: 1 })).toThrow(/got "a", "c"/);
  expect(() => fit([0, 0])).toThrow(/classPrior must be/);
});

test("with no smoothing, a row that no class could have drawn still gets probabilities", () => {
  const model = multinomialNaiveBayes({ alpha: 0 }).fit(X, [0, 1]);
  expectClose(
    model.predictProba([
      [1, 1],
      [3, 0],
    ]).data,
    [0.5, 0.5, 1, 0],
  );
});

test("long documents do not underflow, and absurd ones are refused", () => {
  const model = multinomialNaiveBayes().fit(X, [0, 1]);
  expectClose(model.predictProba([[1e6 + 1, 1e6]]).data, [0.75, 0.25], 1e-8);
  expect(() =>
    model.predict([
      [1, 1],
      [1.7e308, 1.7e308],
    ]),
  ).toThrow(/Row 1: the values overflow/);
});

test("a negative or missing cell is refused by row and column, in any block", () => {
  const records = Array.from({ length: 40_000 }, (_, row) => ({ a: 1, b: row === 39_998 ? -2 : 0 }));
  const y = records.map((_, row) => row % 2);
  const model = multinomialNaiveBayes().fit(records.slice(0, 2), [0, 1]);
  for (const rows of [records, toSparse(records), records.map((record) => ({ kind: "x", ...record }))]) {
    expect(() => multinomialNaiveBayes().fit(rows, y)).toThrow(/Row 39998, column "b": -2 is negative/);
    expect(() => model.predict(rows)).toThrow(/Row 39998, column "b": -2 is negative/);
  }
  expect(() =>
    model.predict(
      toSparse([
        { a: 1, b: 1 },
        { a: 1, b: null },
      ]),
    ),
  ).toThrow(/Row 1, column "b".*imputer/);
});

test("a sparse matrix whose indexes were changed is refused, and not followed", () => {
  const model = multinomialNaiveBayes().fit(X, [0, 1]);
  for (const [array, value, message] of [
    ["columns", 2, /Row 1: there is no column 2/],
    ["columns", -1, /Row 1: there is no column -1/],
    ["rowStarts", 9, /rowStarts/],
  ] as const) {
    const sparse = toSparse(X);
    sparse[array][1] = value;
    expect(() => model.predict(sparse)).toThrow(message);
    expect(() => multinomialNaiveBayes().fit(sparse, [0, 1])).toThrow(message);
  }
});

test("signed hashes and documents that were not vectorised each get advice", () => {
  const hashed = pipeline({ words: hashingVectorizer({ nFeatures: 64 }), model: multinomialNaiveBayes() });
  expect(() => hashed.fit(DOCUMENTS, IS_CHINA)).toThrow(/alternateSign: false/);
  expect(multinomialNaiveBayes().fit(DOCUMENTS, IS_CHINA).warnings).toEqual([
    expect.stringMatching(/column 0 is taken whole.*tfidfVectorizer/),
  ]);
});

test("a row has the same probabilities alone as among hundreds, with an odd number of classes", () => {
  const rows = Array.from({ length: 201 }, (_, row) => [row % 7, row % 5, row % 11]);
  const model = multinomialNaiveBayes().fit(
    rows,
    rows.map((_, row) => row % 3),
  );
  expect(model.predictProba(rows).toArray()).toEqual(
    rows.map((row) => model.predictProba([row]).toArray()[0]),
  );
  expect(() => model.predict(rows.with(150, [1.7e308, 1.7e308, 1.7e308]))).toThrow(
    /Row 150: the values overflow/,
  );
});
