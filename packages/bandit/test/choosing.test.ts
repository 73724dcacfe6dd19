import { seededRandom } from "@ml/core";
import { describe, expect, it } from "vitest";
import { comparePolicies, epsilonGreedy, linUcb, simulate, thompson, ucb } from "../src/index.js";
import { drawBeta, drawGamma, drawNormal } from "../src/math/sampling.js";
import reference from "./fixtures/distributions.json" with { type: "json" };
import { reward, selectMany, timesChosen } from "./policies.js";

describe("ucb", () => {
  it("raises an idle arm's bound as others are pulled, and tries a new arm next", () => {
    const bandit = ucb({ arms: ["A", "B"], exploration: 2 });
    reward(bandit, "A", [1, 0]);
    reward(bandit, "B", [1, 0]);
    expect(bandit.bounds()[0].bound).toBeCloseTo(1.67741002, 7);
    reward(bandit, "B", [1, 0, 1, 0, 1, 0]);
    expect(bandit.bounds()[0].bound).toBeCloseTo(2.01742713, 7);
    expect(bandit.bounds()[1].bound).toBeCloseTo(1.25871356, 7);
    bandit.addArm("C");
    expect(bandit.select()).toBe("C");
  });

  it("follows its formula in every round", () => {
    const random = seededRandom(3);
    const bandit = ucb({ arms: 4 });
    const [pulls, sums] = [
      [0, 0, 0, 0],
      [0, 0, 0, 0],
    ];
    for (let round = 1; round <= 5000; round++) {
      const bounds = pulls.map((n, arm) =>
        n ? sums[arm] / n + Math.sqrt((3 * Math.log(round)) / (2 * n)) : Infinity,
      );
      const arm = bandit.select();
      expect(arm).toBe(bounds.indexOf(Math.max(...bounds)));
      const paid = Number(random.uniform() < 0.2 + 0.05 * arm);
      bandit.update(arm, paid);
      pulls[arm]++;
      sums[arm] += paid;
    }
  });
});

it("breaks greedy ties evenly, with or without rewards", () => {
  const fresh = epsilonGreedy({ arms: 2, epsilon: 0, seed: 1 });
  const tied = epsilonGreedy({ arms: 2, epsilon: 0, seed: 2 });
  reward(tied, 0, [1, 0, 0]);
  reward(tied, 1, [0, 0, 1]);
  const firsts = Array.from({ length: 2000 }, (_, seed) =>
    epsilonGreedy({ arms: 2, epsilon: 0, seed }).select(),
  );
  for (const choices of [selectMany(fresh, 2000), selectMany(tied, 2000), firsts]) {
    expect(Math.abs(timesChosen(choices, 0) - 1000)).toBeLessThanOrEqual(100);
  }
});

it.each([
  ["ucb", ucb({ arms: 3 })],
  ["thompson", thompson({ arms: 3 })],
  ["Gaussian thompson", thompson({ arms: 3, distribution: "gaussian" })],
  ["epsilonGreedy with decay", epsilonGreedy({ arms: 3, epsilon: 1, decayAfter: 100 })],
])("the regret of %s grows by about as much in each tenfold of rounds", (_, bandit) => {
  const [early, middle, late] = [500, 5000, 50_000].map(
    (rounds) => comparePolicies({ bandit }, { rates: [0.2, 0.4, 0.7], rounds, runs: 10 })[0].regret,
  );
  // With regret as √t the ratio would be 3.2, and with linear regret 10.
  expect((late - middle) / (middle - early)).toBeLessThan(2);
  expect(late).toBeLessThan(250);
});

it("Gaussian thompson chooses alike in any unit and at any offset", () => {
  const random = seededRandom(5);
  const table = Array.from({ length: 1000 }, () => [0, 3, 6].map((mean) => mean + random.integer(40)));
  const play = (convert: (value: number) => number) =>
    simulate(thompson({ arms: 3, seed: 1, distribution: "gaussian" }), {
      rewards: table.map((row) => row.map(convert)),
    });
  const plain = play((value) => value).pulls;
  expect(plain[2]).toBeGreaterThan(700);
  for (const convert of [(value: number) => value * 1e-12, (value: number) => value + 1.7e12]) {
    expect(Math.abs(play(convert).pulls[2] - plain[2])).toBeLessThan(30);
  }
});

it("thompson turns Gaussian when a reward leaves 0 to 1", () => {
  const rewards = Array.from({ length: 500 }, (_, row) => [-20 + (row % 5), -10 + (row % 7)]);
  expect(simulate(thompson({ arms: 2, seed: 0 }), { rewards }).pulls[1]).toBeGreaterThan(480);
});

describe("the samplers pass Pearson's test on twenty equally likely bins", () => {
  const random = seededRandom(11);
  const cases: [string, number[], () => number][] = [["normal", reference.normal, () => drawNormal(random)]];
  for (const { shape, cuts } of reference.gamma)
    cases.push([`gamma ${shape}`, cuts, () => drawGamma(random, shape)]);
  for (const { shapes, cuts } of reference.beta)
    cases.push([`beta ${shapes}`, cuts, () => drawBeta(random, shapes[0], shapes[1])]);
  it.each(cases)("%s", (_, cuts, draw) => {
    const counts = new Array(20).fill(0);
    for (let sample = 0; sample < 200_000; sample++) {
      const value = draw();
      counts[cuts.findLastIndex((cut) => cut < value) + 1]++;
    }
    // The 0.999 quantile of χ² with 19 degrees of freedom.
    expect(counts.reduce((sum, count) => sum + (count - 10_000) ** 2 / 10_000, 0)).toBeLessThan(43.82);
  });
});

describe("linUcb", () => {
  it.each([1, 0.9])("is ridge regression with a discount of %f, also when merged", (discount) => {
    const bandit = linUcb({ arms: 1, ridge: 2, alpha: 0.5, discount });
    let [xx, x1, ones, xy, y1] = [0, 0, 0, 0, 0];
    for (const [x, y] of [
      [1, 2],
      [3, 1],
      [-2, 5],
      [4, 0],
    ]) {
      bandit.update(0, y, [x]);
      [xx, x1, ones, xy, y1] = [
        [xx, x * x],
        [x1, x],
        [ones, 1],
        [xy, x * y],
        [y1, y],
      ].map(([sum, term]) => discount * sum + term);
      bandit.cancel(bandit.select([x]));
    }
    // A⁻¹ (2, 1), by Cramer's rule.
    const determinant = (xx + 2) * (ones + 2) - x1 * x1;
    const solved = [(2 * (ones + 2) - x1) / determinant, (xx + 2 - 2 * x1) / determinant];
    const estimate = solved[0] * xy + solved[1] * y1;
    for (const each of [bandit, linUcb({ arms: 1, ridge: 2, alpha: 0.5, discount }).merge(bandit)]) {
      expect(each.bounds([2])[0].estimate).toBeCloseTo(estimate, 12);
      expect(each.bounds([2])[0].bound).toBeCloseTo(
        estimate + 0.5 * Math.sqrt(2 * solved[0] + solved[1]),
        12,
      );
    }
  });

  it("learns which arm suits whom, from records in any order of keys and beside a timestamp", () => {
    const contexts = Array.from({ length: 2000 }, (_, row) =>
      row % 3 ? { mobile: true, at: 1.7e12 + row } : { at: 1.7e12 + row, mobile: false },
    );
    const rewards = contexts.map(({ mobile }) => [Number(mobile), Number(!mobile)]);
    expect(simulate(linUcb({ arms: 2, seed: 0 }), { rewards, contexts }).totalReward).toBeGreaterThan(1970);
  });

  it("refuses a bad context, and changes nothing", () => {
    const bandit = linUcb({ arms: 2 });
    const before = JSON.stringify(bandit);
    expect(() => bandit.select()).toThrow("needs a context");
    expect(() => bandit.update(0, 1, [1, Number.NaN])).toThrow("Feature 1");
    expect(() =>
      bandit.updateMany([
        { arm: 0, reward: 1, context: [1] },
        { arm: 0, reward: 1, context: [1, 2] },
      ]),
    ).toThrow("Row 1");
    expect(JSON.stringify(bandit)).toBe(before);
    bandit.select({ age: 1 });
    expect(() => bandit.select({ agee: 1 })).toThrow('Feature "age"');
  });
});
