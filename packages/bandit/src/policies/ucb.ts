import { option } from "@ml/core/authoring";
import { Bandit } from "../bandit.js";
import { type BanditFactory, defineBandit } from "../defineBandit.js";
import type { BanditOptions } from "../options.js";
import type { Arm, ArmName } from "../state/arm.js";
import type { Tally } from "../state/tally.js";
import { Policy } from "./policy.js";

/** The options of `ucb`. */
export interface UcbOptions {
  /** c in mean + √(c ln t / pulls). Default 1.5; 2 gives UCB1. */
  readonly exploration: number;
}

/** The reach is bracketed for so many times the rounds so far. */
const BRACKET_WIDTH = 1 + 2 ** -10;

/** Whether mean + reach / √weight is surely below `limit`. Squaring spares a root and a division. */
function isBelow({ mean, weight }: Tally, reach: number, limit: number): boolean {
  const lead = limit - mean;
  return lead * Math.abs(lead) * weight > reach * reach * (1 + 1e-9);
}

const firstOf = (arms: readonly Arm[]) => arms[0];

/**
 * Upper confidence bounds (Auer, Cesa-Bianchi and Fischer, 2002). A pending selection counts as a pull that
 * leaves the mean as it is, so an arm's bound falls while its rewards are on their way.
 */
class Ucb extends Policy<UcbOptions & BanditOptions> {
  /** The bound is made for rewards that span 1. */
  readonly #span = this.options.rewardRange ? this.options.rewardRange[1] - this.options.rewardRange[0] : 1;

  /** The last choice, and the same again if it was also the one before. */
  #chosen: Arm | undefined;
  #favourite: Arm | undefined;
  /** From one round to another, the reach is between these. */
  readonly #bracket = { firstRound: 0.5, lastRound: 0.5, least: 0.5, most: 0.5 };

  choose(): Arm {
    const untried = this.experience.untriedArm(firstOf);
    if (untried) return untried;
    const round = this.roundsPlayed() + 1;
    const favourite = this.#favourite;
    return favourite !== undefined && this.#stillLeads(favourite, round)
      ? favourite
      : this.#chooseAnew(round);
  }

  /** The reach grows slowly, so in most rounds a bracket shows that the favourite leads, with no logarithm. */
  #stillLeads(favourite: Arm, round: number): boolean {
    const bracket = this.#bracket;
    if (round > bracket.lastRound || round < bracket.firstRound) this.#moveBracket(round);
    const bound = this.bound(favourite, bracket.least);
    // Rounding must not hide a tie.
    const limit = bound - 1e-15 * Math.abs(bound);
    const { active } = this.experience;
    let beatenCount = 0;
    for (let place = 0; place < active.length; place++) {
      if (active[place] === favourite) continue;
      if (!isBelow(active[place].tally, bracket.most, limit)) return false;
      beatenCount++;
    }
    // A favourite that has been retired beats them all.
    return beatenCount < active.length;
  }

  #moveBracket(round: number): void {
    const bracket = this.#bracket;
    bracket.firstRound = round;
    bracket.lastRound = round * BRACKET_WIDTH;
    bracket.least = this.reachInRound(round);
    bracket.most = this.reachInRound(bracket.lastRound);
  }

  #chooseAnew(round: number): Arm {
    const arm = this.#highestBound(this.reachInRound(round));
    this.#favourite = arm === this.#chosen ? arm : undefined;
    this.#chosen = arm;
    return arm;
  }

  #highestBound(reach: number): Arm {
    const { active } = this.experience;
    let best = 0;
    let bestBound = -Infinity;
    for (let place = 0; place < active.length; place++) {
      if (isBelow(active[place].tally, reach, bestBound)) continue;
      const bound = this.bound(active[place], reach);
      if (bound > bestBound) {
        best = place;
        bestBound = bound;
      }
    }
    return active[best];
  }

  roundsPlayed(): number {
    const { active, weight } = this.experience;
    let pending = 0;
    for (let place = 0; place < active.length; place++) pending += active[place].pending;
    return weight + pending;
  }

  /** How far above its mean the bound of an arm with one pull lies. */
  reachInRound(round: number): number {
    return this.#span * Math.sqrt(this.options.exploration * Math.log(round));
  }

  /** An arm that has neither rewards nor pending selections is untried, and does not come here. */
  bound(arm: Arm, reach: number): number {
    return arm.pending === 0
      ? arm.tally.mean + reach / Math.sqrt(arm.tally.weight)
      : this.#boundWhilePending(arm, reach);
  }

  #boundWhilePending(arm: Arm, reach: number): number {
    const { mean, weight } = arm.tally;
    const pulls = weight + this.experience.pendingPulls(arm);
    return (weight > 0 ? mean : this.experience.cautiousMean) + reach / Math.sqrt(pulls);
  }

  override get warnings(): string[] {
    const { lowestReward, highestReward, hasNarrowRewards } = this.experience;
    if (this.options.rewardRange || !(hasNarrowRewards || highestReward - lowestReward > 1)) return [];
    return [
      `The rewards run from ${lowestReward} to ${highestReward}, but the bound is made for a span of 1, ` +
        `so it explores too ${hasNarrowRewards ? "much" : "little"}. Set rewardRange.`,
    ];
  }
}

export class UcbBandit<Name extends ArmName = ArmName> extends Bandit<Name> {
  /** Each active arm's bound after the t rounds so far. The next `select` is round t + 1. */
  bounds(): { arm: Name; bound: number }[] {
    const policy = this.policy as Ucb;
    const reach = policy.reachInRound(Math.max(1, policy.roundsPlayed()));
    return policy.experience.active.map((arm) => ({
      arm: arm.name as Name,
      bound: arm.tally.weight + arm.pending > 0 ? policy.bound(arm, reach) : Infinity,
    }));
  }
}

/** Chooses the arm whose mean could plausibly be the highest: mean + √(3 ln t / (2 pulls)). */
export const ucb: BanditFactory<UcbOptions, "ucb"> = /* @__PURE__ */ defineBandit<UcbOptions, "ucb">({
  type: "ucb",
  rules: () => ({ exploration: option.number(1.5, { min: 0, max: 1e100 }) }),
  Policy: Ucb,
  Bandit: UcbBandit,
});
