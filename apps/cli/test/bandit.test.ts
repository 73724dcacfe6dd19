import { describe, expect, it } from "vitest";
import { csv, scratchFolder, TIMEOUT } from "./command.js";

const { write, ml } = scratchFolder();

describe("ml bandit", { timeout: TIMEOUT }, () => {
  it("compares the policies, leaves out what is not an arm, and keeps an arm that never pays", () => {
    write(
      "ads.csv",
      csv(
        "visit,day,__proto__,never,note",
        400,
        (row) => `${row + 1},2024-01-0${1 + (row % 9)},${row % 2 === 0},0,x`,
      ),
    );
    const report = JSON.parse(ml("bandit ads.csv --drop note --runs 3 --json").stdout);
    expect(report).toMatchObject({
      rounds: 400,
      bestArm: "__proto__",
      bestArmReward: 200,
      evenSplitReward: 100,
    });
    expect(report.leftOut.map(({ column }: { column: string }) => column)).toEqual(["visit", "day"]);
    expect(report.policies).toHaveLength(4);
    expect(report.policies[3].policy).toBe("uniform-random");
  });

  it("gives the same choices for rewards in other units", () => {
    const pullsIn = (unit: number) => {
      const data = csv("a,b", 300, (row) => `${unit * (row % 7)},${unit * (row % 6)}`);
      return JSON.parse(ml("bandit - -p ucb --runs 1 --json", data).stdout).arms.map(
        ({ pulls }: { pulls: number }) => pulls,
      );
    };
    expect(pullsIn(1024)).toEqual(pullsIn(1));
  });

  it("does not take times that are written as numbers for an arm", () => {
    const data = csv("Timestamp,a,b", 20, (row) => `${1.7e12 + 999 * row},1,0`);
    expect(JSON.parse(ml("bandit - --runs 1 --json", data).stdout).bestArm).toBe("a");
  });

  it("prints names as text", () => {
    const { stdout } = ml(
      "bandit - --runs 2",
      csv("\x1b[31mred,blue", 20, () => "1,0"),
    );
    expect(stdout).toContain("would earn 20");
    expect(stdout).not.toContain("\x1b");
  });

  it.each([
    ["bandit -", "a,b\n1,0\n,1\n", 'Data row 2, column "a": the reward is missing'],
    ["bandit -", "a,b\n1,no\n0,oops\n", 'Data row 2, column "b": "oops" is not a reward'],
    ["bandit -", "a\n1\n0\n", "a choice needs two"],
    ["bandit - --drop c", "a,b\n1,0\n", '--drop names "c"'],
    ["bandit - --discount 0", "a,b\n1,0\n", "above 0, up to 1"],
  ])("refuses %s on %j", (line, input, message) => {
    const { status, stderr } = ml(line, input);
    expect(status).toBe(1);
    expect(stderr).toContain(message);
  });
});
