import { type Features, type FitOptions, type Matrix, type Regressor, toMatrix } from "@ml/core";
import { expect } from "vitest";
import caret from "./fixtures/caret.json" with { type: "json" };

/** The folds that caret drew: three, twice over. */
export const folds = caret.trainRows.map((trainRows) => ({
  trainRows,
  testRows: [...caret.y.keys()].filter((row) => !trainRows.includes(row)),
}));

export const range = (count: number) => [...Array(count).keys()];
export const column = (values: readonly number[]) => values.map((value) => [value]);

export function expectClose(actual: unknown, expected: readonly unknown[], digits = 12): void {
  const near = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(near) : expect.closeTo(value as number, digits);
  expect(actual).toEqual(near(expected));
}

export interface Sighting {
  readonly X: Matrix;
  readonly y: unknown[];
  readonly options: Readonly<Record<string, number>>;
  readonly fitOptions?: FitOptions;
}

/** A regressor made by hand, which predicts its option `level`. `onFit` may watch it, or throw. */
export function constant(
  onFit: (fit: Sighting) => void = () => {},
  options = { level: 0, effort: 9 },
): Regressor {
  const fit = (X: Features, y: ArrayLike<unknown>, fitOptions?: FitOptions) => {
    onFit({ X: toMatrix(X), y: Array.from(y), options, fitOptions });
    const predict = (rows: Features) => new Float64Array(toMatrix(rows).rowCount).fill(options.level);
    return { task: "regression", warnings: [], predict };
  };
  const change = (changes: object) => constant(onFit, { ...options, ...changes });
  return {
    type: "constant",
    task: "regression",
    takesWeights: true,
    options,
    fit,
    with: change,
  } as unknown as Regressor;
}
