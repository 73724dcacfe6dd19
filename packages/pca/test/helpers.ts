import { readFileSync } from "node:fs";
import { seededRandom } from "@ml/core";
import { expect } from "vitest";

export const SOLVERS = ["covarianceEigh", "full", "randomized"] as const;

export const readFixture = (name: string) =>
  JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), "utf8"));

type Numbers = readonly (number | readonly number[])[];

/** Each number is within `tolerance` of the largest expected one. */
export function expectClose(actual: Numbers, expected: Numbers, tolerance = 1e-10): void {
  const [got, wanted] = [actual.flat(), expected.flat()];
  expect(got).toHaveLength(wanted.length);
  const largest = (values: number[]) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  expect(largest(got.map((value, place) => value - wanted[place]))).toBeLessThanOrEqual(
    tolerance * largest(wanted),
  );
}

/** Normal columns whose deviations fall slowly. */
export function normalRows(rowCount: number, width: number): number[][] {
  const random = seededRandom(rowCount);
  return Array.from({ length: rowCount }, () =>
    Array.from({ length: width }, (_, column) => random.normal() / Math.sqrt(1 + column)),
  );
}
