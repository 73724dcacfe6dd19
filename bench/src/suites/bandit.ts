import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { later } from "../measurement.js";
import { printHeader, printRow, significant } from "../report.js";
import type { BanditJob, BanditTimes } from "../scripts/bandit.js";
import type { Suite } from "./suite.js";

const CASES = [
  { rule: "ucb", arms: 10, rounds: 1_000_000 },
  { rule: "ucb", arms: 10, named: true, rounds: 1_000_000 },
  { rule: "thompson", arms: 10, rounds: 100_000 },
  { rule: "thompson, Gaussian", arms: 10, rounds: 200_000 },
  { rule: "epsilonGreedy", arms: 10, rounds: 2_000_000 },
  { rule: "uniformRandom", arms: 10, rounds: 4_000_000 },
  { rule: "linUcb", arms: 10, features: 8, rounds: 100_000 },
  { rule: "linUcb", arms: 10, features: 40, rounds: 10_000 },
  { rule: "ucb", arms: 2, rounds: 2_000_000 },
  { rule: "ucb", arms: 200, rounds: 100_000 },
];

function measure(job: BanditJob): BanditTimes {
  const script = fileURLToPath(new URL("../scripts/bandit.js", import.meta.url));
  return JSON.parse(execFileSync(process.execPath, [script, JSON.stringify(job)], { encoding: "utf8" }));
}

export const banditSpeed: Suite = {
  name: "bandit",
  packages: ["bandit"],
  run({ repeats, seed, wants }) {
    const title = "Bandits: a select and an update, ours / a bare loop. A lower ratio is better";
    printHeader(title, ["Rule", "One round", "In the first game", "Mean reward"]);
    for (const game of CASES) {
      const features = game.features ? `, ${game.features} features` : "";
      const row = `${game.rule}, ${game.arms} ${game.named ? "named " : ""}arms${features}`;
      if (!wants(row)) continue;
      const { ours, bare } = measure({ ...game, repeats, seed });
      const compare = (pick: (times: number[]) => number) => {
        const [mine, theirs] = [ours, bare].map(({ times }) => (1e6 * pick(times)) / game.rounds);
        return `${significant(mine)} ns / ${significant(theirs)} ns = **${significant(mine / theirs, 2)}**`;
      };
      printRow([
        row,
        compare(later),
        compare((times) => times[0]),
        `${significant(ours.reward)} / ${significant(bare.reward)}`,
      ]);
    }
  },
};
