import { describe, expect, it } from "vitest";
import {
  bootstrap,
  type Fold,
  groupKFold,
  kFold,
  leaveOneGroupOut,
  leaveOneOut,
  shuffleSplit,
  stratifiedKFold,
  timeSeriesSplit,
} from "../src/index.js";
import fixtures from "./fixtures/resampling.json" with { type: "json" };
import { range } from "./helpers.js";

const rows = range(53);
const y = rows.map((row) => (row < 31 ? "common" : row < 50 ? "middling" : "rare"));
const groups = rows.map((row) => `g${Math.floor(Math.sqrt((row * 7) % 53) * 2)}`);

const plain = (folds: Fold[]) =>
  folds.map((fold) => ({ trainRows: [...fold.trainRows], testRows: [...fold.testRows] }));
const sorted = (values: number[]) => values.sort((a, b) => a - b);
const spread = (counts: number[]) => Math.max(...counts) - Math.min(...counts);
const countIn = (taken: Int32Array, label: string) => taken.filter((row) => y[row] === label).length;

it("gives scikit-learn's folds where they are not random", () => {
  expect(plain(kFold({ folds: 4, shuffle: false }).split(range(14)))).toEqual(fixtures.kFold);
  expect(plain(timeSeriesSplit({ folds: 3 }).split(range(14)))).toEqual(fixtures.timeSeries);
  const sliding = timeSeriesSplit({ folds: 3, testSize: 2, gap: 1, maxTrainSize: 5 });
  expect(plain(sliding.split(range(14)))).toEqual(fixtures.slidingWindow);
});

it.each([
  ["kFold", kFold().split(rows)],
  ["stratifiedKFold", stratifiedKFold().split(rows, y)],
  ["groupKFold", groupKFold().split(rows, y, groups)],
  ["leaveOneOut", leaveOneOut().split(rows)],
  ["leaveOneGroupOut", leaveOneGroupOut().split(rows, undefined, groups)],
])("%s tests each row once, and trains on the others", (_, folds) => {
  expect(sorted(folds.flatMap(({ testRows }) => [...testRows]))).toEqual(rows);
  for (const { trainRows, testRows } of folds) expect(sorted([...trainRows, ...testRows])).toEqual(rows);
});

it.each([kFold, stratifiedKFold, groupKFold, shuffleSplit, bootstrap])(
  "%o depends on the seed alone, and repeats differ",
  (create) => {
    const split = (options: object) =>
      plain(create(options).split(rows, y, create === groupKFold ? groups : undefined));
    expect(split({})).toEqual(split({ seed: 0 }));
    expect(split({})).not.toEqual(split({ seed: 1 }));
    const [once, twice] = [split({ repeats: 1 }), split({ repeats: 2 })];
    expect(twice).toHaveLength(2 * once.length);
    expect(twice.slice(0, once.length)).toEqual(once);
    expect(twice.slice(once.length)).not.toEqual(once);
  },
);

describe("stratifiedKFold", () => {
  it.each([2, 5, 10, 53])("evens out sizes and classes over %d folds", (count) => {
    const folds = stratifiedKFold({ folds: count }).split(rows, y);
    expect(spread(folds.map(({ testRows }) => testRows.length))).toBeLessThanOrEqual(1);
    for (const label of new Set(y))
      expect(spread(folds.map(({ testRows }) => countIn(testRows, label)))).toBeLessThanOrEqual(1);
  });

  it("gives each fold its share of every range of a quantity", () => {
    for (const { testRows } of stratifiedKFold().split(range(100), range(100).map(Math.sqrt))) {
      expect(Array.from(testRows, (row) => Math.floor(row / 10))).toEqual(
        range(20).map((place) => place >> 1),
      );
    }
  });
});

describe("groupKFold", () => {
  it("keeps each group on one side", () => {
    for (const { trainRows, testRows } of groupKFold({ repeats: 4 }).split(rows, y, groups)) {
      const tested = new Set(Array.from(testRows, (row) => groups[row]));
      expect(trainRows.some((row) => tested.has(groups[row]))).toBe(false);
    }
  });

  it("spreads the groups of a rare class", () => {
    const labels = range(60).map((row) => row < 15);
    const triples = range(60).map((row) => Math.floor(row / 3));
    for (const { testRows } of groupKFold({ repeats: 4 }).split(labels, labels, triples)) {
      expect([testRows.length, testRows.filter((row) => labels[row]).length]).toEqual([12, 3]);
    }
  });
});

it("shuffleSplit holds out each class's share", () => {
  for (const { trainRows, testRows } of shuffleSplit({ testSize: 0.3 }).split(rows, y)) {
    expect([
      trainRows.length,
      ...["common", "middling", "rare"].map((label) => countIn(testRows, label)),
    ]).toEqual([37, 9, 6, 1]);
  }
});

describe("bootstrap", () => {
  it("tests on the rows that were never drawn, about 1/e of them", () => {
    const folds = bootstrap({ repeats: 400, stratify: false }).split(rows, y);
    for (const { trainRows, testRows } of folds) {
      expect(trainRows).toHaveLength(53);
      expect(sorted([...new Set(trainRows), ...testRows])).toEqual(rows);
    }
    expect(folds.flatMap(({ testRows }) => [...testRows]).length / 400 / 53).toBeCloseTo((52 / 53) ** 53, 2);
  });

  it("keeps the size of each class, and always leaves a row to test", () => {
    expect(
      bootstrap()
        .split(rows, y)
        .every(({ trainRows }) => countIn(trainRows, "rare") === 3),
    ).toBe(true);
    expect(
      bootstrap()
        .split([1, 2], ["a", "b"])
        .every(({ testRows }) => testRows.length === 1),
    ).toBe(true);
  });
});

it.each<[() => unknown, string]>([
  [() => kFold({ folds: 1 }), "folds must be a whole number (at least 2)"],
  [() => kFold({ nSplits: 3 } as object), 'no option "nSplits"'],
  [() => kFold({ repeats: 2, shuffle: false }), "repeats needs shuffle"],
  [() => kFold().split([1, 2, 3]), "cannot make 5 folds from 3 rows"],
  [() => kFold().split(rows, y, groups), "would put rows of one group on both sides"],
  [() => kFold({ repeats: 1e9 }).split(rows), "of memory"],
  [() => stratifiedKFold().split(rows), "needs y"],
  [() => stratifiedKFold().split(rows, ["a"]), "y has 1 value for 53 rows"],
  [() => groupKFold().split(rows, y), "needs groups"],
  [() => groupKFold().split(rows, y, y), "cannot make 5 folds from 3 groups"],
  [() => leaveOneOut().split([1]), "cannot split 1 row"],
  [() => shuffleSplit({ testSize: 53 }).split(rows), "leaves none of 53 rows"],
  [() => timeSeriesSplit({ gap: 20 }).split(rows), "leave none of 53 rows"],
])("refuses bad input %#", (call, message) => {
  expect(call).toThrow(message);
});
