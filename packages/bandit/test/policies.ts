import {
  type Arms,
  type Bandit,
  type BanditOptions,
  epsilonGreedy,
  linUcb,
  thompson,
  ucb,
  uniformRandom,
} from "../src/index.js";

type Make = (options: { arms: Arms; seed?: number } & Partial<BanditOptions>) => Bandit;

export const LEARNING: [string, Make][] = [
  ["ucb", ucb],
  ["thompson", thompson],
  ["Gaussian thompson", (options) => thompson({ ...options, distribution: "gaussian" })],
  ["epsilonGreedy", epsilonGreedy],
  ["linUcb", linUcb],
];

export const ALL: [string, Make][] = [...LEARNING, ["uniformRandom", uniformRandom]];

/** A context for `linUcb`, which the other policies ignore. */
export const ANYONE = [1];

export const selectMany = (bandit: Bandit, count: number) =>
  Array.from({ length: count }, () => bandit.select(ANYONE));

export const timesChosen = (choices: unknown[], arm: unknown) =>
  choices.filter((choice) => choice === arm).length;

export const ratesFor = (rates: number[], rounds: number, seed = 0) => ({
  rates,
  rounds,
  seed,
  contexts: new Array(rounds).fill(ANYONE),
});

export function reward(bandit: Bandit, arm: string | number, rewards: readonly number[]): void {
  for (const value of rewards) bandit.update(arm, value, ANYONE);
}
