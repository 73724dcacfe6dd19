import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { glm, lm } from "../../src/statistics/index.js";

/** What R makes of one small table. See fixtures/regression.R. */
export const reference = JSON.parse(
  readFileSync(new URL("fixtures/regression.json", import.meta.url), "utf8"),
);

export const { data, newRows } = reference;

export function fitCase({ formula, family, link, weighted }) {
  const weights = weighted ? data.w : undefined;
  return family ? glm(formula, data, { family, link, weights }) : lm(formula, data, { weights });
}

/** Compares numbers, or nested lists of them, to a relative tolerance. Null must meet null. */
export function expectClose(actual, expected, tolerance = 1e-8): void {
  const flat = (values) => (values?.length === undefined ? [values] : Array.from(values).flatMap(flat));
  const wanted = flat(expected);
  const snapped = flat(actual).map((value, place) =>
    value !== null &&
    wanted[place] !== null &&
    Math.abs(value - wanted[place]) <= tolerance * Math.abs(wanted[place])
      ? wanted[place]
      : value,
  );
  expect(snapped).toEqual(wanted);
}
