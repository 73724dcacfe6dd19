import type { Random } from "@ml/core";
import { drawItem } from "../math/sampling.js";
import type { Arm } from "../state/arm.js";
import type { Experience } from "../state/experience.js";

/** A rule for choosing among the active arms, of which there is at least one. */
export abstract class Policy<Options> {
  constructor(
    readonly experience: Experience,
    readonly options: Readonly<Options>,
    public random: Random,
  ) {}

  abstract choose(context: unknown): Arm;

  /** Records a sound reward. If the context is not sound, it throws before anything changes. */
  learn(arm: Arm, reward: number, _context: unknown): void {
    this.experience.noteReward(arm, reward);
  }

  /** A function that throws wherever `learn` would on the same series of contexts, and changes nothing. */
  contextChecker(): (context: unknown) => void {
    return () => {};
  }

  /** The rewards that the rule can take, if not all. */
  get rewardLimits(): readonly [number, number] | undefined {
    return undefined;
  }

  get warnings(): string[] {
    return [];
  }

  protected readonly anyOf = (arms: readonly Arm[]): Arm => drawItem(this.random, arms);

  /** Whether the latest of `tieCount` equals replaces the one held. That leaves each of them equally likely. */
  protected winsTie(tieCount: number): boolean {
    return this.random.coarseUniform() * tieCount < 1;
  }
}
