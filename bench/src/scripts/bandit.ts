// Times one rule, ours and bare by turns, and prints the result as JSON.
import { type Arms, type Bandit, epsilonGreedy, linUcb, thompson, ucb, uniformRandom } from "@ml/bandit";
import { seededRandom } from "@ml/core";
import { time } from "../timing.js";
import { bareLoop, type Game, ROWS } from "./bareBandits.js";

export interface BanditJob {
  readonly rule: string;
  readonly arms: number;
  readonly named?: boolean;
  readonly features?: number;
  readonly rounds: number;
  readonly repeats: number;
  readonly seed: number;
}

/** Milliseconds for each game, and the mean reward in a round. */
export type BanditTimes = Record<"ours" | "bare", { times: number[]; reward: number }>;

const job: BanditJob = JSON.parse(process.argv[2]);

const POLICIES: Record<string, (arms: Arms) => Bandit> = {
  ucb: (arms) => ucb({ arms }),
  thompson: (arms) => thompson({ arms }),
  "thompson, Gaussian": (arms) => thompson({ arms, distribution: "gaussian" }),
  epsilonGreedy: (arms) => epsilonGreedy({ arms }),
  uniformRandom: (arms) => uniformRandom({ arms }),
  linUcb: (arms) => linUcb({ arms, fitIntercept: false }),
};

function makeGame({ arms, rounds, features = 1, seed }: BanditJob): Game {
  const random = seededRandom(seed);
  const rates = Array.from({ length: arms }, () => 0.5 * random.uniform());
  const contexts = Array.from({ length: ROWS }, () =>
    Float64Array.from({ length: features }, () => random.uniform()),
  );
  const rateAt = (row: number, arm: number) => 2 * rates[arm] * contexts[row][arm % features];
  const rewards = Float64Array.from({ length: ROWS * arms }, (_, cell) =>
    Number(random.uniform() < rateAt(Math.floor(cell / arms), cell % arms)),
  );
  return { arms, rounds, rewards, contexts };
}

function play({ arms, rounds, rewards, contexts }: Game): number {
  const { named, features } = job;
  // A name of one letter tells its column at almost no cost.
  const names = Array.from({ length: arms }, (_, arm) => String.fromCharCode(65 + arm));
  const bandit = POLICIES[job.rule](named ? names : arms);
  let total = 0;
  for (let round = 0; round < rounds; round++) {
    const row = round & (ROWS - 1);
    const context = features ? contexts[row] : undefined;
    const arm = bandit.select(context);
    const reward = rewards[row * arms + (typeof arm === "number" ? arm : arm.charCodeAt(0) - 65)];
    bandit.update(arm, reward, context);
    total += reward;
  }
  return total;
}

const game = makeGame(job);
const result: BanditTimes = { ours: { times: [], reward: 0 }, bare: { times: [], reward: 0 } };
const sides = [
  [result.ours, play],
  [result.bare, bareLoop(job.rule)],
] as const;
for (let repeat = 0; repeat <= job.repeats; repeat++) {
  for (const [side, run] of sides) {
    const [total, [milliseconds]] = time(0, () => run(game));
    side.times.push(milliseconds);
    side.reward += total / game.rounds / (job.repeats + 1);
  }
}
console.log(JSON.stringify(result));
