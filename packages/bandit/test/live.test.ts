import { describe, expect, it } from "vitest";
import { simulate, thompson, ucb } from "../src/index.js";
import { ALL, ANYONE, LEARNING, ratesFor, reward, selectMany, timesChosen } from "./policies.js";

describe.each(ALL)("%s", (_, make) => {
  it("refuses bad options by name", () => {
    for (const arms of [0, 1.5, [], ["a", "a"], [Number.NaN], "ab", undefined]) {
      expect(() => make({ arms: arms as never })).toThrow(/arms (must be|is required)/);
    }
    expect(() => make({ arms: 2, discount: 0 })).toThrow("discount must be");
    expect(() => make({ arms: 2, sead: 1 } as never)).toThrow('no option "sead"');
  });

  it("spreads a thousand selections that have no rewards yet", () => {
    const choices = selectMany(make({ arms: 4, seed: 0 }), 1000);
    for (const arm of [0, 1, 2, 3]) expect(timesChosen(choices, arm)).toBeGreaterThan(200);
  });

  it("changes nothing when it refuses an update", () => {
    const bandit = make({ arms: ["a", "b"], rewardRange: [0, 5] });
    reward(bandit, "a", [0, 5]);
    const before = JSON.stringify(bandit);
    for (const bad of [Number.NaN, Infinity, -1, 6, "1", null, undefined, true]) {
      expect(() => bandit.update("a", bad as number, ANYONE)).toThrow(
        "a reward must be a number from 0 to 5",
      );
    }
    for (const arm of ["c", "toString", 0])
      expect(() => bandit.update(arm, 1, ANYONE)).toThrow("There is no arm");
    expect(() =>
      bandit.updateMany([1, 9].map((value) => ({ arm: "a", reward: value, context: ANYONE }))),
    ).toThrow("Row 1");
    expect(JSON.stringify(bandit)).toBe(before);
  });

  it("takes late rewards for a retired arm, and brings it back with them", () => {
    const bandit = make({ arms: ["__proto__", "constructor"], seed: 0 });
    bandit.retireArm("__proto__");
    reward(bandit, "__proto__", [1, 1]);
    expect(new Set(selectMany(bandit, 50))).toEqual(new Set(["constructor"]));
    bandit.retireArm("constructor");
    expect(() => bandit.select(ANYONE)).toThrow("Every arm is retired");
    bandit.addArm("__proto__");
    expect(bandit.select(ANYONE)).toBe("__proto__");
    expect(bandit.copy().summary()[0]).toMatchObject({ arm: "__proto__", pulls: 2, mean: 1, retired: false });
  });

  it("does not grow with traffic, rewarded or not", () => {
    const bandit = make({ arms: 3, seed: 0 });
    const numberCount = () => JSON.stringify(bandit).split(",").length;
    simulate(bandit, ratesFor([0.2, 0.4, 0.6], 100));
    const before = numberCount();
    simulate(bandit, ratesFor([0.2, 0.4, 0.6], 10_000));
    selectMany(bandit, 10_000);
    expect(numberCount()).toBe(before);
    expect(bandit.summary().reduce((sum, { pending }) => sum + pending, 0)).toBeLessThanOrEqual(2000);
  });
});

describe.each(LEARNING)("%s", (_, make) => {
  const rates = [0.2, 0.4, 0.7];

  it.each([999, 50_500])("finds the best arm after %i selections whose rewards are lost", (lost) => {
    for (let seed = 0; seed < 3; seed++) {
      const bandit = make({ arms: 3, seed });
      selectMany(bandit, lost);
      expect(simulate(bandit, ratesFor(rates, 3000, seed)).pulls[2]).toBeGreaterThan(2400);
    }
  });

  it("finds the best arm when rewards are late", () => {
    expect(
      simulate(make({ arms: 3, seed: 0 }), { ...ratesFor(rates, 5000), delay: 300 }).pulls[2],
    ).toBeGreaterThan(4000);
  });

  it("does not flood a new arm whose rewards never come", () => {
    const bandit = make({ arms: 3, seed: 0 });
    simulate(bandit, ratesFor(rates, 2000));
    bandit.addArm("silent");
    const choices = selectMany(bandit, 3000);
    expect(choices[0]).toBe("silent");
    expect(timesChosen(choices, "silent")).toBeLessThan(200);
  });

  it("follows a change of the best arm with a discount", () => {
    const bandit = make({ arms: 2, seed: 0, discount: 0.995 });
    simulate(bandit, ratesFor([0.9, 0.1], 20_000));
    expect(simulate(bandit, ratesFor([0.1, 0.9], 2000)).pulls[1]).toBeGreaterThan(1500);
  });

  it("tries an arm again once its rewards have faded away", () => {
    const bandit = make({ arms: 2, seed: 0, discount: 0.5 });
    reward(bandit, 0, [0]);
    reward(bandit, 1, new Array(2000).fill(1));
    expect(bandit.select(ANYONE)).toBe(0);
    expect(String(bandit.copy())).not.toContain("NaN");
  });
});

it("tries every one of more arms than a window holds", () => {
  expect(new Set(selectMany(ucb({ arms: 50, pendingWindow: 5 }), 50)).size).toBe(50);
});

it("repeats its choices with a seed, and not without", () => {
  const choices = (seed?: number) => selectMany(thompson({ arms: 10, seed }), 40);
  expect(choices(1)).toEqual(choices(1));
  expect(choices()).not.toEqual(choices());
  expect(selectMany(thompson({ arms: 10 }).reseed(1), 40)).toEqual(choices(1));
});

it("refuses a reward that Beta cannot have, and warns of rewards too wide for the bound", () => {
  expect(() => thompson({ arms: 2, distribution: "beta" }).update(0, 2)).toThrow("from 0 to 1");
  const bandit = ucb({ arms: 2 });
  reward(bandit, 0, [0, 30]);
  expect(bandit.warnings[0]).toContain("rewardRange");
});

it("says when rewards are too alike for a rule that is made for clicks", () => {
  const warningsAfter = (bandit, reward) => {
    for (let round = 0; round < 200; round++) bandit.update(bandit.select(), reward * (round % 2));
    return bandit.warnings;
  };
  expect(warningsAfter(ucb({ arms: 2 }), 0.01)).toEqual([expect.stringMatching(/too much. Set rewardRange/)]);
  expect(warningsAfter(thompson({ arms: 2 }), 0.01)).toEqual([expect.stringContaining('"gaussian"')]);
  expect(warningsAfter(ucb({ arms: 2, rewardRange: [0, 0.01] }), 0.01)).toEqual([]);
  expect(warningsAfter(thompson({ arms: 2, distribution: "gaussian" }), 0.01)).toEqual([]);
  for (const reward of [0, 1]) expect(warningsAfter(thompson({ arms: 2 }), reward)).toEqual([]);
});
