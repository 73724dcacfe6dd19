// The short cuts of a usual round must change no result.
import { seededRandom } from "@ml/core";
import { expect, it } from "vitest";
import { loadBandit, ucb } from "../src/index.js";

it.each([2, 5])("ucb follows its formula through a long game of %i arms, with a retirement", (armCount) => {
  const random = seededRandom(armCount);
  const bandit = ucb({ arms: armCount });
  const arms = Array.from({ length: armCount }, (_, name) => ({ name, pulls: 0, total: 0 }));
  let [active, mistakeCount] = [arms, 0];
  for (let round = 1; round <= 40_000; round++) {
    if (round === 30_000) {
      bandit.retireArm(armCount - 1);
      active = arms.slice(0, -1);
    }
    const bounds = active.map(({ pulls, total }) =>
      pulls === 0 ? Infinity : total / pulls + Math.sqrt((1.5 * Math.log(round)) / pulls),
    );
    const arm = arms[bandit.select()];
    if (arm.name !== bounds.indexOf(Math.max(...bounds))) mistakeCount++;
    const reward = (random.uniform() * (arm.name + 5)) / 10;
    bandit.update(arm.name, reward);
    arm.pulls++;
    arm.total += reward;
  }
  expect(mistakeCount).toBe(0);
});

it("a bandit's only ledger has its rewards, before and after a copy writes further", () => {
  const sumsOf = (bandit: { toJSON(): object }) =>
    (bandit.toJSON() as { ledgers: { entries: { tally: Record<string, number> }[] }[] }).ledgers
      .map(({ entries: [{ tally }] }) => tally.count * tally.origin + tally.excess)
      .sort((a, b) => a - b);
  const first = ucb({ arms: 1 });
  for (const reward of [1, 2, 4]) first.update(0, reward);
  expect(sumsOf(first)).toEqual([7]);
  const copy = loadBandit(JSON.stringify(first));
  copy.update(0, 8);
  first.update(0, 16);
  expect(sumsOf(first)).toEqual([7, 16]);
  expect(sumsOf(first.merge(copy))).toEqual([15, 16]);
});
