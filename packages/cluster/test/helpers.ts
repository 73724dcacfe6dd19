import { readFileSync } from "node:fs";
import { seededRandom } from "@ml/core";
import { expect } from "vitest";

export const TIMESTAMP = 1.7e12;

export const fixture = (name: string) =>
  JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), "utf8"));

export const column = (values: readonly number[]) => values.map((value) => [value]);

export const near = (values: Iterable<number>, digits = 8) =>
  Array.from(values, (value) => expect.closeTo(value, digits));

export const squaredDistance = (a: readonly number[], b: readonly number[]) =>
  a.reduce((sum, cell, place) => sum + (cell - b[place]) ** 2, 0);

/** Row i is standard normal about centre i mod `count`. The centres have the standard deviation `spread`. */
export function blobs(rowCount: number, width: number, count = 1, spread = 0): number[][] {
  const { normal } = seededRandom(0);
  const centers = Array.from({ length: count }, () => Array.from({ length: width }, () => spread * normal()));
  return Array.from({ length: rowCount }, (_, row) => centers[row % count].map((cell) => cell + normal()));
}
