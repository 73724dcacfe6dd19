import { expect, test } from "vitest";
import { csv, scratchFolder } from "./command.js";

const { ml, read, write } = scratchFolder();

const Y = [1, 3, 2, 5, 4, 6];
write(
  "line.csv",
  csv("x,y,noise,when", 6, (row) => `${row + 1},${Y[row]},${[1, 0, 0, 0, 0, 1][row]},0${row + 1}/02/24`),
);
write(
  "counts.csv",
  csv("x,y,exposure", 5, (row) => `${row},${[0, 3, 4, 12, 9][row]},${[1, 4, 2, 8, 3][row]}`),
);

test("prints the summary, and reads only the columns that it needs", () => {
  const { status, stdout, stderr } = ml("lm line.csv y~x --anova");
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toContain("x             0.8857     0.2321   3.816   0.0188 *\n");
  expect(stdout).toContain("Analysis of Variance Table");
});

test("a saved glm predicts means, with its offset", () => {
  const { stdout } = ml("lm counts.csv y~x+offset(log(exposure)) --family poisson --json --out model.json");
  expect(JSON.parse(stdout)).toMatchObject({
    nullDeviance: expect.closeTo(8.58263467, 6),
    savedTo: "model.json",
  });
  const predicted = ml("predict model.json -", "exposure,x\n10,0\n").stdout.split("\n")[1];
  expect(Number(predicted)).toBeCloseTo(10 * Math.exp(-0.78876604), 6);
});

test("--select reports its steps", () => {
  const { formula, steps } = JSON.parse(ml("lm line.csv y~x+noise --select p-value --json").stdout);
  expect([formula, steps.map(({ term }) => term)]).toEqual(["y ~ x", ["noise"]]);
});

test("an error points at its place, and nothing is overwritten", () => {
  const { status, stderr } = ml("lm line.csv y~x+nosie");
  expect(status).toBe(1);
  expect(stderr).toBe('error: There is no column "nosie". Did you mean "noise"?\n  y~x+nosie\n      ^^^^^\n');
  const before = read("line.csv");
  expect(ml("lm line.csv y~x --out line.csv").stderr).toContain("also an input");
  expect(read("line.csv")).toBe(before);
});

test("separation is reported, and a level cannot steer the terminal", () => {
  const { status, stdout, stderr } = ml(
    "lm - y~g --family binomial",
    "g,y\na,no\na,yes\nb\x1b[2J,yes\nb\x1b[2J,yes\n",
  );
  expect(status).toBe(0);
  expect(stderr).toContain("warning: Separation");
  expect(stdout).toContain("gb\\u001b[2J");
});

test("a saved model of no columns predicts the mean for every row", () => {
  expect(ml("lm line.csv y~1 --out mean.json").status).toBe(0);
  expect(ml("predict mean.json counts.csv").stdout).toBe(`prediction\n${"3.5\n".repeat(5)}`);
});
