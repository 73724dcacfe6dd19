import { seededRandom, Table } from "@ml/core";
import { describe, expect, it } from "vitest";
import {
  comparePolicies,
  epsilonGreedy,
  inversePropensity,
  replay,
  simulate,
  thompson,
  ucb,
  uniformRandom,
} from "../src/index.js";
import reference from "./fixtures/distributions.json" with { type: "json" };
import { reward } from "./policies.js";

describe("summary", () => {
  it("agrees with SciPy on clicks", () => {
    const bandit = ucb({ arms: 4 });
    for (const [arm, [clicks, pulls]] of reference.clicks.counts.entries()) {
      reward(
        bandit,
        arm,
        Array.from({ length: pulls }, (_, pull) => Number(pull < clicks)),
      );
    }
    const rows = bandit.summary();
    expect(rows[1].lower).toBe(0);
    for (const [arm, row] of reference.clicks.rows.entries()) {
      if (rows[arm].mean === 0) row.lower = 0;
      for (const key of ["lower", "upper", "probabilityBest"] as const)
        expect(rows[arm][key]).toBeCloseTo(row[key], 4);
    }
  });

  it.each([
    [1, 0],
    [1e-12, 0],
    [1e6, 1.7e12],
  ])("agrees with SciPy on amounts in units of %f, from %f", (unit, offset) => {
    const bandit = ucb({ arms: 3 });
    for (const [arm, rewards] of reference.amounts.rewards.entries()) {
      reward(
        bandit,
        arm,
        rewards.map((value) => offset + unit * value),
      );
    }
    for (const [arm, { lower, upper, probabilityBest }] of bandit.summary().entries()) {
      const row = reference.amounts.rows[arm];
      expect(((lower as number) - offset) / unit).toBeCloseTo(row.lower, 2);
      expect(((upper as number) - offset) / unit).toBeCloseTo(row.upper, 2);
      expect(probabilityBest).toBeCloseTo(row.probabilityBest, 4);
    }
  });

  it.each([[[]], [[5]], [[5, 5, 5]], [[0, 0]]])("gives arms that all got %j equal chances", (rewards) => {
    const bandit = thompson({ arms: ["a", "b\x1b[2J", "c"] });
    for (const arm of bandit.arms) reward(bandit, arm, rewards);
    for (const row of bandit.summary()) expect(row.probabilityBest).toBeCloseTo(1 / 3, 9);
    expect(String(bandit)).not.toContain("NaN");
    expect(String(bandit)).not.toContain("\x1b");
  });
});

it("gives the same interval once a discount has faded a huge first reward", () => {
  const [plain, disturbed] = [[], [1e12]].map((start) => {
    const bandit = ucb({ arms: 1, discount: 0.9 });
    reward(bandit, 0, [...start, ...Array.from({ length: 2000 }, (_, round) => round % 3)]);
    return bandit.summary()[0];
  });
  expect(disturbed.upper).toBeCloseTo(plain.upper as number, 9);
});

describe("simulate", () => {
  it("accounts for each round, and matches columns by name", () => {
    const rewards = [
      { b: 1, a: 0 },
      { b: 1, a: 0 },
      { b: 0, a: 1 },
    ];
    expect(simulate(ucb({ arms: ["a", "b"] }), { rewards })).toEqual({
      choices: ["a", "b", "b"],
      pulls: [1, 2],
      cumulativeReward: Float64Array.of(0, 1, 1),
      cumulativeRegret: Float64Array.of(1, 1, 1),
      totalReward: 1,
      regret: 1,
      bestArm: "b",
      bestArmReward: 2,
      evenSplitReward: 1.5,
    });
  });

  it("draws rewards apart from the choices of a bandit with the same seed", () => {
    const [row] = comparePolicies(
      { even: uniformRandom({ arms: ["a", "b"] }) },
      { rates: { b: 0.1, a: 0.5 }, rounds: 2000 },
    );
    expect(Math.abs(row.gainOverEvenSplit)).toBeLessThan(15);
    expect(row.regret).toBeCloseTo(0.4 * 2000 * (1 - row.bestArmShare), 6);
  });

  it("names what is wrong with its input", () => {
    const play = (options: object) => () => simulate(ucb({ arms: 2 }), options);
    expect(play({ rates: [0.1, 0.2] })).toThrow("rates and rounds");
    expect(play({ rates: [0.1, 2], rounds: 5 })).toThrow("probabilities");
    expect(play({ rewards: [[1, 0, 1]] })).toThrow("2 arms, but there are rewards for 3");
    expect(
      play({
        rewards: [
          [1, 0],
          [1, null],
        ],
      }),
    ).toThrow("Row 1, column 1: the reward is missing");
    expect(play({ rates: [0.1, 0.2], rounds: 1e12 })).toThrow("memory");
  });
});

describe("evaluation from a log", () => {
  const random = seededRandom(2);
  const log = Array.from({ length: 40_000 }, () => {
    const arm = Number(random.uniform() < 0.2);
    return { arm, propensity: [0.8, 0.2][arm], reward: Number(random.uniform() < [0.1, 0.5][arm]) };
  });

  it("weights each reward by its propensity", () => {
    const events = [
      { arm: "a", reward: 1, propensity: 0.5 },
      { arm: "b", reward: 1, propensity: 0.5 },
      { arm: "a", reward: 0, propensity: 0.25 },
    ];
    const result = inversePropensity((arm) => arm === "a", Table.fromRecords(events));
    expect(result).toMatchObject({ matches: 2, selfNormalizedValue: 2 / 6, effectiveSampleSize: 36 / 20 });
    expect(result.value).toBeCloseTo(2 / 3, 12);
    expect(result.standardError).toBeCloseTo(2 / 3, 12);
  });

  it("undoes a logging policy's bias, and leaves the bandit as it was", () => {
    const greedy = epsilonGreedy({ arms: 2, epsilon: 0.2, seed: 0 });
    greedy.updateMany(log);
    const before = JSON.stringify(greedy);
    for (const evaluate of [replay, inversePropensity]) {
      expect(Math.abs(evaluate(uniformRandom({ arms: 2, seed: 0 }), log).value - 0.3)).toBeLessThan(0.02);
      expect(Math.abs(evaluate(greedy, log).value - (0.9 * 0.5 + 0.1 * 0.1))).toBeLessThan(0.02);
    }
    expect(JSON.stringify(greedy)).toBe(before);
    expect(replay(thompson({ arms: 2 }), log).value).toBeGreaterThan(0.47);
  });

  it("refuses a log that cannot tell", () => {
    expect(() => replay(ucb({ arms: 3 }), log)).toThrow("no event for the arm 2");
    expect(() => inversePropensity(() => 1, [{ arm: 0, reward: 1 }])).toThrow("Row 0: propensity");
    expect(() => inversePropensity(() => 0, log)).toThrow("never chose");
  });
});
