import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { beforeAll, describe, expect, it } from "vitest";
import { csv, entry, scratchFolder, TIMEOUT } from "./command.js";

const { folder, write, read, ml } = scratchFolder();

describe("ml predict", { timeout: TIMEOUT }, () => {
  beforeAll(() => {
    const rows = csv(
      "Zone,Size,y",
      120,
      (row) => `${["7", "North", "South"][row % 3]},${row % 5},0${row % 3}`,
    );
    ml("train - --model gradient-boosting --target y --out model.json --type Zone=category", rows);
    write(
      "large.csv",
      csv("Zone,Size", 100_000, () => "North,1"),
    );
    write("cut.json", read("model.json").slice(0, 200));
  }, TIMEOUT);

  it("matches columns and levels in any order and case, and writes labels as they were written", () => {
    const { stdout, stderr } = ml(
      "predict model.json -",
      "extra,SIZE,zone\n1,2,SOUTH\n2,,7\noops,3, north\n",
    );
    expect([stdout, stderr]).toEqual(["prediction\n02\n00\n01\n", ""]);
  });

  it("reports an unseen level once, but no missing one, and gives probabilities", () => {
    const { stdout, stderr } = ml("predict model.json - --probabilities", "Zone,Size\nWest,1\nNA,1\n7,1\n");
    expect(stderr).toBe('warning: In column "Zone", not seen in training: "West".\n');
    const [header, unseen, missing, known] = stdout.split("\n");
    expect(header).toBe("prediction,probability_00,probability_01,probability_02");
    expect(unseen).toBe(missing);
    const [, first, second, third] = known.split(",").map(Number);
    expect(first).toBeGreaterThan(0.5);
    expect(first + second + third).toBeCloseTo(1, 12);
  });

  it("writes no formulas", () => {
    ml(
      "train - --model gradient-boosting --target y --type y=category --out formula.json",
      csv("x,y", 40, (row) => (row % 2 ? "1,=1+1" : "0,-1")),
    );
    ml("predict formula.json - --out out.csv", "x\n1\n0\n");
    expect(read("out.csv")).toBe("prediction\n'=1+1\n-1\n");
  });

  it("writes all of a large output to a pipe", () => {
    expect(ml("predict model.json large.csv").stdout).toBe(csv("prediction", 100_000, () => "01"));
  });

  it("ends quietly when the pipe closes", async () => {
    const child = spawn(process.execPath, [entry, "predict", "model.json", "large.csv", "-p"], {
      cwd: folder,
    });
    child.stdout.once("data", () => child.stdout.destroy());
    const [errors, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
    expect([status, errors]).toEqual([0, ""]);
  });

  it.each([
    ["model.json -", "Other\n1\n", 'needs the columns "Zone", "Size"'],
    ["model.json -", "Zone,Size\n7,big\n", 'Line 2, column "Size": "big" is not a number'],
    ["cut.json large.csv", "", "cut short"],
    ["large.csv model.json", "", "ml predict MODEL DATA"],
    ["model.json large.csv --out model.json", "", "it is also an input"],
  ])("refuses %s in one line", (line, input, message) => {
    const { status, stdout, stderr } = ml(`predict ${line}`, input);
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/^error: .*\n$/);
    expect(stderr).toContain(message);
  });
});
