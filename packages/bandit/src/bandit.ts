import { loadModel, type ModelType, type SavedModel } from "@ml/core";
import { describeValue, resolveOptions, saveModel } from "@ml/core/authoring";
import { type ArmSummary, summarize } from "./evaluation/summary.js";
import { randomStream } from "./math/sampling.js";
import { type BanditOptions, seedRule } from "./options.js";
import type { Policy } from "./policies/policy.js";
import type { Arm, ArmName } from "./state/arm.js";
import { type Context, LARGEST_VALUE } from "./state/context.js";
import type { Experience } from "./state/experience.js";
import { compact, mergeInto } from "./state/merging.js";
import { saveExperience } from "./state/saving.js";

const MANY_LEDGERS = 1000;

/** Chooses between arms while it learns which pays most. A call that throws changes nothing. */
export class Bandit<Name extends ArmName = ArmName> {
  readonly #type: ModelType<Bandit>;
  readonly #experience: Experience;

  constructor(
    type: ModelType<Bandit>,
    protected readonly policy: Policy<object>,
  ) {
    this.#type = type;
    this.#experience = policy.experience;
  }

  get type(): string {
    return this.#type.type;
  }

  get options(): BanditOptions & Readonly<Record<string, unknown>> {
    return this.policy.options as BanditOptions & Record<string, unknown>;
  }

  /** The arms that can be selected. */
  get arms(): Name[] {
    return this.#experience.active.map((arm) => arm.name as Name);
  }

  get warnings(): readonly string[] {
    const { size } = this.#experience.ledgers;
    if (size <= MANY_LEDGERS) return this.policy.warnings;
    return [
      ...this.policy.warnings,
      `It keeps the ledgers of ${size} starts of a server. compact() makes them one.`,
    ];
  }

  /** The arm to play next. Only `linUcb` reads the context. */
  select(context?: Context): Name {
    const experience = this.#experience;
    if (experience.active.length === 0) throw new Error("Every arm is retired. Add one with addArm.");
    const arm = this.policy.choose(context);
    experience.noteSelection(arm);
    return arm.name as Name;
  }

  /** Records a reward, however late, and also for a retired arm. It needs no `select` before it. */
  update(arm: Name, reward: number, context?: Context): void {
    const experience = this.#experience;
    const rewarded = experience.find(arm);
    if (
      typeof reward === "number" &&
      reward >= experience.lowestReward &&
      reward <= experience.highestReward
    ) {
      this.policy.learn(rewarded, reward, context);
    } else this.#learnExtreme(rewarded, reward, context);
  }

  /** Only a reward beyond all those so far needs checking. */
  #learnExtreme(arm: Arm, reward: number, context: unknown): void {
    this.#checkReward(reward);
    this.policy.learn(arm, reward, context);
    this.#experience.widenExtent(reward, reward);
  }

  /** Records all of a batch, or none if any of it is refused. */
  updateMany(
    batch: Iterable<{ readonly arm: Name; readonly reward: number; readonly context?: Context }>,
  ): void {
    const rows = [...batch];
    const checkContext = this.policy.contextChecker();
    for (const [place, row] of rows.entries()) {
      atRow(place, () => {
        this.#experience.find(row?.arm);
        this.#checkReward(row.reward);
        checkContext(row.context);
      });
    }
    for (const { arm, reward, context } of rows) this.update(arm, reward, context);
  }

  #checkReward(reward: unknown): void {
    const [low, high] = this.options.rewardRange ?? [-LARGEST_VALUE, LARGEST_VALUE];
    const [least, most] = this.policy.rewardLimits ?? [low, high];
    const [from, to] = [Math.max(low, least), Math.min(high, most)];
    if (typeof reward === "number" && reward >= from && reward <= to) return;
    throw new RangeError(
      `${this.type}: a reward must be a number from ${from} to ${to}; got ${describeValue(reward)}.`,
    );
  }

  /** Withdraws a selection that was never shown, and so will have no reward. */
  cancel(arm: Name): void {
    this.#experience.find(arm).settle();
  }

  /** Adds an arm, or brings a retired one back with its rewards. Does nothing to an active one. */
  addArm(name: Name): void {
    const arm = this.#experience.enrol(name);
    if (!arm.isActive) arm.changes++;
    this.#experience.refresh();
  }

  /** Stops selecting an arm. Rewards that are still on their way to it are accepted. */
  retireArm(name: Name): void {
    const arm = this.#experience.find(name);
    if (arm.isActive) arm.changes++;
    this.#experience.refresh();
  }

  /** Takes in what another bandit, or a saved one, has learned and this one has not. */
  merge(other: Bandit | string | object): this {
    const source: Bandit = other instanceof Bandit ? other : loadModel(other, [this.#type]);
    const settingsOf = ({ type, options }: Bandit) => ({
      type,
      discount: options.discount,
      fitIntercept: options.fitIntercept,
    });
    const theirSettings: Record<string, unknown> = settingsOf(source);
    for (const [name, value] of Object.entries(settingsOf(this))) {
      if (theirSettings[name] === value) continue;
      throw new Error(
        `Cannot merge: ${name} is ${describeValue(value)} here, and ${describeValue(theirSettings[name])} there.`,
      );
    }
    const theirs = source.#experience;
    if (theirs.clock > 0)
      for (const end of [theirs.lowestReward, theirs.highestReward]) this.#checkReward(end);
    mergeInto(this.#experience, theirs);
    return this;
  }

  /** Forgets retired arms, and which server learned what. Copies from before can no longer be merged with it. */
  compact(): this {
    compact(this.#experience);
    return this;
  }

  /** Starts another random sequence: a fresh one without a seed. For servers that load the same copy. */
  reseed(seed?: number): this {
    this.policy.random = randomStream(
      resolveOptions("reseed", { seed: seedRule() }, { seed }).seed as number | null,
    );
    return this;
  }

  /** An independent bandit in the same state, as saving and loading would give. */
  copy(): this {
    return loadModel(this.toJSON(), [this.#type]) as this;
  }

  /** One row for each arm. `level` is the probability that each interval holds; default 0.95. */
  summary(options?: { readonly level?: number }): ArmSummary<Name>[] {
    return summarize(this.#experience, options) as ArmSummary<Name>[];
  }

  toString(): string {
    return String(this.summary());
  }

  toJSON(): SavedModel {
    const { options, random } = this.policy;
    return saveModel(this.#type, { options, random: random.state(), ...saveExperience(this.#experience) });
  }
}

/** Puts the row's number before any error. */
export function atRow<Result>(row: number, act: () => Result): Result {
  try {
    return act();
  } catch (cause) {
    throw new RangeError(`Row ${row}: ${(cause as Error).message}`, { cause });
  }
}
