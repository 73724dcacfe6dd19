import { expect } from "vitest";

export const range = (count) => Array.from({ length: count }, (_, index) => index);
export const column = (values) => values.map((value) => [value]);
export const field = (rows, name) => rows.map((row) => row[name]);

export function expectClose(actual, expected, digits = 9) {
  expect([...actual]).toEqual(Array.from(expected, (value) => expect.closeTo(value, digits)));
}
