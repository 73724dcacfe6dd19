import { Matrix, seededRandom, setThreads } from "@ml/core";
import { afterEach, describe, expect, test } from "vitest";
import { pca } from "../src/index.js";
import { expectClose } from "./helpers.js";

afterEach(() => setThreads());

const ROW_COUNT = 33_001;
const WIDTH = 35;

/** Columns that share four factors of falling strength, each passed through `change`. */
function factorRows(change: (value: number, column: number, row: number) => number): Matrix {
  const random = seededRandom(1);
  const loadings = Array.from({ length: WIDTH }, () => [4, 3, 2, 1].map((size) => size * random.normal()));
  const X = Matrix.zeros(ROW_COUNT, WIDTH);
  for (let row = 0; row < ROW_COUNT; row++) {
    const factors = [0, 1, 2, 3].map(() => random.normal());
    for (const [column, own] of loadings.entries()) {
      const value = own.reduce((sum, loading, at) => sum + loading * factors[at], 4 * random.uniform());
      X.data[row * WIDTH + column] = change(value, column, row);
    }
  }
  return X;
}

const fitBoth = (X: Matrix, scale: boolean) =>
  (["auto", "covarianceEigh"] as const).map((svdSolver) => pca({ nComponents: 3, scale, svdSolver }).fit(X));

describe("a few components of many rows", () => {
  test.each<[string, boolean, (value: number, column: number) => number]>([
    ["plain columns", false, (value) => value],
    ["timestamps and a constant", true, (value, column) => (column === 3 ? 0.1 : 1.7e12 + 1e3 * value)],
  ])("of %s are those of a QR decomposition to seven digits", (_, scale, change) => {
    const X = factorRows(change);
    const [rough, exact] = fitBoth(X, scale);
    const full = pca({ nComponents: 3, scale, svdSolver: "full" }).fit(X);
    expect(rough.explainedVariance).not.toEqual(exact.explainedVariance);
    expectClose(rough.components.toArray(), full.components.toArray(), 1e-7);
    expectClose(rough.explainedVariance, full.explainedVariance, 1e-7);
    expectClose([rough.noiseVariance], [full.noiseVariance], 1e-7);
    expectClose(rough.mean, full.mean, 1e-12);
    const listed = full.summary().eigenvalues;
    for (const [place, { eigenvalue }] of rough.summary().eigenvalues.entries())
      expectClose([eigenvalue], [listed[place].eigenvalue], 1e-6);
    setThreads(1);
    expect(pca({ nComponents: 3, scale }).fit(X).toJSON()).toEqual(rough.toJSON());
  });

  test.each<[string, boolean, (value: number, column: number) => number]>([
    ["one column dwarfs the rest", false, (value, column) => (column === 0 ? 1e5 * value : value)],
    ["squares overflow 32 bits", false, (value) => 1e25 * value],
    ["one column underflows 32 bits", true, (value, column) => (column === 0 ? 1e-30 * value : value)],
  ])("come from 64 bits where %s", (_, scale, change) => {
    const [chosen, exact] = fitBoth(factorRows(change), scale);
    expect(chosen.toJSON()).toEqual(exact.toJSON());
  });

  test("name a cell that is not finite", () => {
    const X = factorRows((value, column, row) => (row === 20_000 && column === 7 ? Infinity : value));
    expect(() => pca({ nComponents: 3 }).fit(X)).toThrow(/20,?000/);
  });
});
