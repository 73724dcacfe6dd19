import { epsilonGreedy, simulate, thompson, ucb, uniformRandom } from "@ml/bandit";
import { armPlot, choicePlot, regretPlot } from "@ml/plot";
import type { Outcome, Sizes } from "../outcome.js";

const policies = { thompson, ucb, epsilonGreedy };

export type Settings = { policy: keyof typeof policies; rounds: number; bestRate: number; seed: number };

export function run({ policy, rounds, bestRate, seed }: Settings, { half, full }: Sizes): Outcome {
  // The chance that each advertisement is clicked. The bandit has to find these out.
  const rates = { A: 0.05, B: 0.1, C: 0.08, D: bestRate, E: 0.12 };
  const arms = Object.keys(rates);

  const bandit = policies[policy]({ arms, seed });
  const learning = simulate(bandit, { rates, rounds, seed });
  const random = simulate(uniformRandom({ arms, seed }), { rates, rounds, seed });

  return {
    figures: {
      "Clicks with the bandit": learning.totalReward,
      "Clicks at random": random.totalReward,
      "Expected from D alone": learning.bestArmReward,
    },
    charts: [
      regretPlot({ [policy]: learning, random }, half),
      choicePlot(learning, half),
      armPlot(bandit.summary(), full),
    ],
  };
}
