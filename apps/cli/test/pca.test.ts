import { loadAnyModel } from "@ml/auto";
import type { TransformerModel } from "@ml/core";
import { describe, expect, test } from "vitest";
import { csv, scratchFolder, TIMEOUT } from "./command.js";

const { ml, read, write } = scratchFolder();

// a and b have the correlation 0.8, so the eigenvalues are 1.8 and 0.2.
const PAIRS = [
  [1, 10],
  [2, 30],
  [3, 20],
  [4, 40],
];
write(
  "pairs.csv",
  csv("id,a,b,unit", 40, (row) => `00${row},${PAIRS[row % 4]},cm`),
);

describe("ml pca", { timeout: TIMEOUT }, () => {
  test("prints the summary of the standardised columns, and what it left out", () => {
    const { stdout, status } = ml("pca pairs.csv");
    expect(status).toBe(0);
    expect(stdout).toMatch(/Left out .*"id"[\s\S]*"unit": it has only one value/);
    expect(stdout).toMatch(/PC1 +1\.800 +90\.00 +90\.00\nPC2 +0\.200 +10\.00 +100\.00/);
    expect(stdout).toMatch(/\na +0\.949 +50\.00 +0\.900/);
  });

  test("writes scores beside a carried column, and a model that gives them again", () => {
    expect(ml("pca pairs.csv -n 85% --out scores.csv --carry id --save model.json").status).toBe(0);
    const lines = read("scores.csv")
      .trimEnd()
      .split("\n")
      .map((line) => line.split(","));
    expect(lines).toHaveLength(41);
    expect([lines[0], lines[4][0]]).toEqual([["id", "PC1"], "003"]);
    expect(Number(lines[4][1])).toBeCloseTo(Math.sqrt(3.6), 12);
    const model = loadAnyModel(read("model.json")) as TransformerModel;
    expect(model.transform([{ b: 40, a: 4 }]).get(0, 0)).toBe(Number(lines[4][1]));
  });

  test("--no-scale keeps the units, and --json has every row", () => {
    const { eigenvalues, rows } = JSON.parse(ml("pca - --no-scale --json", read("pairs.csv")).stdout);
    expect(eigenvalues[0].eigenvalue + eigenvalues[1].eigenvalue).toBeCloseTo(1.25 + 125, 10);
    expect(rows).toHaveLength(80);
  });

  test("fills missing cells and encodes categories, and keeps every row", () => {
    write(
      "mixed.csv",
      csv("size,kind", 12, (row) => `${row === 5 ? "NA" : row % 5},${row % 2 ? "odd" : "even\x1b"}`),
    );
    const { stdout } = ml("pca mixed.csv --out mixed-scores.csv");
    expect(stdout).toContain('"size": 1 missing cell');
    expect(stdout).toContain("kind=even\\u001b");
    expect(read("mixed-scores.csv")).toMatch(/^PC1,PC2,PC3\n(?:[-\d.e]+,[-\d.e]+,[-\d.e]+\n){12}$/);
  });

  test.each([
    ["-n 3", "at most 2 components"],
    ["-n 1.5", "a share of the variance"],
    ["--out pairs.csv", "also an input"],
    ["--out same.csv --save ./same.csv", "the same file"],
    ["--carry id", "needs --out"],
    ["--carry ID2 --out other.csv", '"ID2", which is not a column'],
  ])("refuses %s", (flags, cause) => {
    const { stderr, stdout, status } = ml(`pca pairs.csv ${flags}`);
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toContain(cause);
  });
});
