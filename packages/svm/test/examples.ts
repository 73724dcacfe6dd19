import { Matrix, seededRandom } from "@ml/core";
import { expect } from "vitest";

export const column = (values: readonly number[]) => values.map((value) => [value]);

/** Normal columns, and a score that follows the first three with noise. */
export function noisyRows(rowCount: number, width: number, seed = 1) {
  const random = seededRandom(seed);
  const X = Array.from({ length: rowCount }, () => Array.from({ length: width }, random.normal));
  const scores = X.map(([a, b, c]) => 2 * a + b * c + random.normal());
  return { X, scores, labels: scores.map((score) => Number(score > 0)) };
}

export function valuesOf(result: Float64Array | Matrix): number[] {
  return [...(result instanceof Matrix ? result.data : result)];
}

/** Within a tolerance that is relative to 1 or to the expected value. */
export function expectClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance: number): void {
  expect(actual.length).toBe(expected.length);
  const errors = Array.from(
    expected,
    (value, place) => Math.abs(actual[place] - value) / Math.max(1, Math.abs(value)),
  );
  expect(Math.max(...errors)).toBeLessThanOrEqual(tolerance);
}
