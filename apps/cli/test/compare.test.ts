import { expect, test } from "vitest";
import { csv, scratchFolder } from "./command.js";

const { ml, write } = scratchFolder();
write(
  "line.csv",
  csv("x,z,y", 60, (row) => `${(row * 7) % 60},${row % 5},${2 * ((row * 7) % 60) + 20 * (row % 5) + 0.5}`),
);
write("new.csv", "x,z\n100,1\n");

test("without --model it compares the families, and saves the winner", () => {
  const { stdout } = ml("train line.csv --target y --out model.json");
  expect(stdout).toMatch(/Model +ridge[\s\S]+gradient-boosting[\s\S]+baseline/);
  expect(Number(ml("predict model.json new.csv").stdout.split(/\s+/)[1]) / 220.5).toBeCloseTo(1, 2);
});

test("a family with one task decides the task", () => {
  const report = JSON.parse(ml("train line.csv --target z --model linear-regression --json").stdout);
  expect(report.task).toBe("regression");
  expect(report.heldOut.scores[0].model).toBeCloseTo(0, 9);
});

test("flags of the other mode are refused", () => {
  expect(ml("train line.csv --target y --set maxDepth=2").stderr).toMatch(/--set needs --model/);
  expect(ml("train line.csv --target y --model knn --time-budget 5").stderr).toMatch(
    /does not go with --model/,
  );
});
