import { lm } from "@ml/linear";
import { describe, expect, test } from "vitest";
import { hasShared, readShared } from "./shared.js";

const powers = (degree: number) => `y ~ poly(x, ${degree}, raw = TRUE)`;

/** The digits that R gets right in its worst coefficient and its worst standard error. See nist.R. */
const SETS = [
  ["Norris", "y ~ x", 12.28, 13.71],
  ["Pontius", "y ~ x + I(x^2)", 11.98, 12.32],
  ["NoInt1", "y ~ x - 1", 14.72, 14.4],
  // R has 15, by an error that falls toward the rounded certified value. The exact √(3/1694) has 14.94.
  ["NoInt2", "y ~ x - 1", 15, 14.94],
  // R drops a term unless its tolerance is lowered. Rounding the powers to doubles leaves about seven digits.
  ["Filip", powers(10), 7, 7],
  ["Longley", "y ~ .", 12.94, 14.14],
  ["Wampler1", powers(5), 9.26, 9.98],
  ["Wampler2", powers(5), 13.83, 14.85],
  ["Wampler3", powers(5), 9.51, 13.53],
  ["Wampler4", powers(5), 8.11, 13.7],
  ["Wampler5", powers(5), 6.08, 13.71],
] as const;

function readSet(name: string) {
  const lines = readShared(`data/nist/${name}.dat`).toString().trimEnd().split("\n");
  const cells = lines.map((line) => line.trim().split(/\s+/));
  const columns = cells[59]
    .slice(1)
    .map((column, at) => [column, cells.slice(60).map((row) => Number(row[at]))]);
  const certified = cells.filter(([first]) => /^B\d+$/.test(first)).map((row) => row.slice(1).map(Number));
  return { data: Object.fromEntries(columns), certified };
}

/** McCullough's log relative error, to two decimals. The certified values have 15 digits. */
function leastDigits(values: number[], certified: number[]): number {
  const errors = values.map((value, at) => Math.abs(value - certified[at]) / (Math.abs(certified[at]) || 1));
  return Number(Math.min(15, -Math.log10(Math.max(...errors))).toFixed(2));
}

describe.skipIf(!hasShared)("NIST's certified regressions", () => {
  test.each(SETS)("%s has at least R's digits", (name, formula, estimateDigits, errorDigits) => {
    const { data, certified } = readSet(name);
    const { coefficients, aliased } = lm(formula, data).summary();
    expect([aliased, coefficients.length]).toEqual([[], certified.length]);
    const digitsOf = (field: string, column: number) =>
      leastDigits(
        coefficients.map((row) => row[field]),
        certified.map((row) => row[column]),
      );
    expect(digitsOf("estimate", 0)).toBeGreaterThanOrEqual(estimateDigits);
    expect(digitsOf("stdError", 1)).toBeGreaterThanOrEqual(errorDigits);
  });
});
