import { expect, test } from "vitest";
import { kMeans } from "../src/index.js";

test("given centres are matched to the columns by name", () => {
  const first = kMeans({ nClusters: 2 }).fit([
    { a: 100, b: 0 },
    { a: 0, b: 100 },
  ]);
  const swapped = [
    { b: 0, a: 100 },
    { b: 100, a: 0 },
  ];
  expect(kMeans({ nClusters: 2, init: first.centers }).fit(swapped).labels).toEqual(first.labels);
});
