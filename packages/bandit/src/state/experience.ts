import { describeValue, listValues } from "@ml/core/authoring";
import { Arm, type ArmName, isArmName } from "./arm.js";
import type { ContextShape } from "./context.js";
import { type Ledger, type LedgerEnd, ledgerToContinue } from "./ledger.js";
import { Tally } from "./tally.js";

/** No clock ever equals its count. */
const NO_LEDGER: LedgerEnd = { id: "", rewardCount: -1 };

/** What a bandit knows, whatever its policy. Its methods trust their arguments unless they say otherwise. */
export class Experience {
  readonly arms = new Map<ArmName, Arm>();
  active: Arm[] = [];
  /** By their ids, all but the one that it is writing to. */
  readonly ledgers = new Map<string, Ledger>();
  /** Changes when the ledgers are compacted. Those of different eras may overlap. */
  era = "";
  /** Ticks at each reward. A merge sets it to the later of the two, as with Lamport's clocks. */
  clock = 0;
  /** The sum of all rewards' weights. */
  weight = 0;
  lowestReward = Infinity;
  highestReward = -Infinity;
  contextShape: ContextShape | null = null;
  /** The number of selections in the current window. */
  windowFill = 0;
  /** The number of selections since the last reward. */
  burst = 0;
  /** Spares most selections a search for untried arms. */
  #mayHaveUntried = true;
  #lastSelected: Arm | undefined;
  /** The ledger that it is writing to, whose entries are the arms' `ownTally`, and how many rewards those have. */
  #own: LedgerEnd | undefined;
  #ownCount = 0;
  /**
   * That ledger, while it has all rewards and there is no discount, as in any simulation. Its sums are then the
   * arms' tallies, and are copied from those when they are needed.
   */
  #sole = NO_LEDGER;

  constructor(
    readonly discount: number,
    readonly pendingWindow: number,
  ) {}

  /** Throws if there is no such arm. */
  find(name: ArmName): Arm {
    const last = this.#lastSelected;
    return last !== undefined && last.name === name ? last : (this.arms.get(name) ?? this.#refuse(name));
  }

  #refuse(name: unknown): never {
    throw new RangeError(
      `There is no arm ${describeValue(name)}. The arms are ${listValues([...this.arms.keys()])}.`,
    );
  }

  /** Throws if the name is not one. Call `refresh` afterwards. */
  enrol(name: ArmName): Arm {
    if (!isArmName(name))
      throw new TypeError(`An arm's name is text or a finite number; got ${describeValue(name)}.`);
    const arm = this.arms.get(name) ?? new Arm(name);
    this.arms.set(name, arm);
    return arm;
  }

  /** Follows any change to the arms or their tallies from outside. */
  refresh(): void {
    this.active = [...this.arms.values()].filter((arm) => arm.isActive);
    if (this.discount < 1) this.#fadeActive();
    this.#mayHaveUntried = true;
    this.#lastSelected = undefined;
  }

  /**
   * An arm with no reward, whose turn it is. One that awaits its first reward is tried again only in the next
   * window or when the clock has doubled: a slow reward draws no flood of traffic, and a lost one shuts no arm out.
   */
  untriedArm(pick: (due: readonly Arm[]) => Arm): Arm | undefined {
    return this.#mayHaveUntried ? this.#searchUntried(pick) : undefined;
  }

  #searchUntried(pick: (due: readonly Arm[]) => Arm): Arm | undefined {
    const untried = this.active.filter((arm) => arm.tally.weight === 0);
    this.#mayHaveUntried = untried.length > 0;
    const due = untried.filter((arm) => arm.recentPending === 0 || this.clock >= arm.retryAt);
    if (due.length === 0) return undefined;
    const arm = pick(due);
    arm.retryAt = 2 * this.clock + 1;
    return arm;
  }

  /** Whether many rewards have spanned so much less than 1 that a rule made for clicks can hardly tell them apart. */
  get hasNarrowRewards(): boolean {
    const span = this.highestReward - this.lowestReward;
    return this.clock >= 100 && span > 0 && span < 0.2;
  }

  /** What an arm is taken to pay while it awaits its first reward. */
  get cautiousMean(): number {
    return this.clock > 0 ? this.lowestReward : 0;
  }

  /**
   * How many pulls an arm's pending selections count for. In a burst, all do. Once rewards are flowing they
   * count for no more than its rewards, so those that are lost cannot make a barely tried arm seem well known.
   */
  pendingPulls({ pending, tally }: Arm): number {
    return pending === 0 || tally.weight === 0 ? pending : Math.min(pending, tally.weight + this.burst);
  }

  noteSelection(arm: Arm): void {
    if (this.windowFill >= this.pendingWindow) this.#closeWindow();
    this.windowFill++;
    this.burst++;
    arm.recentPending++;
    this.#lastSelected = arm;
  }

  #closeWindow(): void {
    // A window has room for every arm, or the last of very many would never be tried.
    if (this.windowFill < this.active.length) return;
    for (const arm of this.arms.values()) arm.closeWindow();
    this.windowFill = 0;
  }

  noteReward(arm: Arm, reward: number): void {
    const sole = this.#sole;
    if (sole.rewardCount === this.clock) sole.rewardCount = ++this.clock;
    // With + 0, V8 boxes the reward only for this call. Otherwise it does so in every round, and branches on its value.
    else this.#nextEntry(arm).add(reward + 0);
    this.weight++;
    this.burst = 0;
    arm.settle();
    const { tally } = arm;
    tally.add(reward);
    tally.updateMean();
  }

  /** Moves the clock and the ledger on, and gives the tally in which to enter the reward. */
  #nextEntry(arm: Arm): Tally {
    // Another bandit, loaded from a copy of this one, may have written further.
    const own = this.#own?.rewardCount === this.#ownCount ? this.#own : this.#takeUpLedger();
    own.rewardCount = ++this.#ownCount;
    this.clock++;
    if (this.discount < 1) this.#fade(arm);
    return arm.ownTally;
  }

  #takeUpLedger(): LedgerEnd {
    this.putDownLedger();
    const own = ledgerToContinue(this.ledgers);
    for (const [name, tally] of this.ledgers.get(own.id) ?? []) this.find(name).ownTally = tally;
    this.ledgers.delete(own.id);
    this.#own = own;
    this.#ownCount = own.rewardCount;
    if (this.clock === 0 && this.discount === 1) this.#sole = own;
    return own;
  }

  /** Puts the ledger that it is writing to among the others, until the next reward. */
  putDownLedger(): void {
    if (!this.#own) return;
    const ledger = this.#ownLedger();
    for (const name of ledger.keys()) this.find(name).ownTally = new Tally();
    this.ledgers.set(this.#own.id, ledger);
    this.#own = undefined;
    this.#sole = NO_LEDGER;
  }

  #ownLedger(): Ledger {
    if (this.#sole !== NO_LEDGER) for (const arm of this.arms.values()) arm.ownTally.takeSumsOf(arm.tally);
    const rewarded = [...this.arms.values()].filter((arm) => arm.ownTally.count > 0);
    return new Map(rewarded.map((arm) => [arm.name, arm.ownTally]));
  }

  widenExtent(low: number, high: number): void {
    this.lowestReward = Math.min(this.lowestReward, low);
    this.highestReward = Math.max(this.highestReward, high);
  }

  /** The tallies that policies read are kept up to date. The rest catch up when they are needed. */
  #fade(rewarded: Arm): void {
    this.weight *= this.discount;
    this.#fadeActive();
    if (!rewarded.isActive) rewarded.tally.fadeTo(this.clock, this.discount);
    rewarded.ownTally.fadeTo(this.clock, this.discount);
  }

  #fadeActive(): void {
    for (const { tally } of this.active) {
      if (tally.time < this.clock) tally.fadeTo(this.clock, this.discount);
      if (tally.weight === 0) this.#mayHaveUntried = true;
    }
  }

  /** A copy of a tally, with its weights as they stand now. */
  current(tally: Tally): Tally {
    return tally.copy().fadeTo(this.clock, this.discount);
  }

  /** Every ledger that has rewards, in an order that all servers agree on. */
  allLedgers(): [id: string, ledger: Ledger][] {
    const all = new Map(this.ledgers);
    if (this.#own) all.set(this.#own.id, this.#ownLedger());
    return [...all].sort(([first], [second]) => (first < second ? -1 : 1));
  }
}
