import { LeastSquares } from "../math/leastSquares.js";

/** Rewards that have faded below this weight are forgotten, long before their sums would underflow. */
const LEAST_WEIGHT = 1e-50;

/**
 * All that is kept of some rewards. They are summed as differences from the first, so that a large offset
 * costs the variance no digits, and whole rewards give equal means exactly where the mathematics does.
 */
export class Tally {
  count = 0;
  /** The sum of the rewards' weights. Without a discount it is their count. */
  weight = 0;
  /** The first reward. Starting with a fraction keeps V8 from integer arithmetic, which branches on each reward. */
  origin = 0.5;
  /** Σ weight (reward - origin) */
  excess = 0;
  /** Σ weight (reward - origin)² */
  squares = 0;
  /** NaN without any weight. It is kept, since each selection reads every arm's. */
  mean = Number.NaN;
  /** The reading of the clock at which the weights stand. It matters only with a discount. */
  time = 0;
  /** The rewards against their contexts, for a policy that has contexts. */
  regression: LeastSquares | undefined = undefined;

  get total(): number {
    return this.origin * this.weight + this.excess;
  }

  /** Follows any change to the sums. */
  updateMean(): void {
    this.mean = this.total / this.weight;
  }

  /** Σ weight (reward - mean)². Needs a positive weight. */
  get scatter(): number {
    return Math.max(0, this.squares - (this.excess * this.excess) / this.weight);
  }

  /** Leaves `updateMean` to the caller, as a ledger's means are never read. */
  add(reward: number): void {
    if (this.weight === 0) this.origin = reward;
    const difference = reward - this.origin;
    this.count++;
    this.weight++;
    this.excess += difference;
    this.squares += difference * difference;
  }

  addContext(context: Float64Array, reward: number): void {
    this.regression ??= new LeastSquares(context.length);
    this.regression.addRow(context, reward);
  }

  /** Adds another tally that stands at the same time. Its regression is left to `absorbRegression`. */
  absorb(other: Tally): void {
    if (this.weight === 0) this.origin = other.origin;
    const shift = other.origin - this.origin;
    this.count += other.count;
    this.weight += other.weight;
    this.excess += other.excess + shift * other.weight;
    this.squares += other.squares + shift * (2 * other.excess + shift * other.weight);
    this.updateMean();
  }

  absorbRegression({ regression }: Tally): void {
    if (!regression) return;
    if (this.regression) this.regression.absorb(regression);
    else this.regression = regression.copy();
  }

  /** Multiplies every weight by the discount, once for each tick up to `time`. */
  fadeTo(time: number, discount: number): this {
    const ticks = time - this.time;
    let factor = ticks === 1 ? discount : discount ** ticks;
    if (this.weight * factor < LEAST_WEIGHT) factor = 0;
    if (factor > 0 && factor < 1) this.#recenter();
    this.time = time;
    this.weight *= factor;
    this.excess *= factor;
    this.squares *= factor;
    this.updateMean();
    this.regression?.fade(factor);
    return this;
  }

  /** Rewards that drift can end up far from the first, so the origin follows their mean. */
  #recenter(): void {
    const origin = this.origin + this.excess / this.weight;
    const shift = origin - this.origin;
    this.origin = origin;
    this.squares += shift * (shift * this.weight - 2 * this.excess);
    this.excess -= shift * this.weight;
  }

  /** Its regression stays its own. */
  takeSumsOf(other: Tally): void {
    Object.assign(this, other, { regression: this.regression });
  }

  copy(): Tally {
    return Object.assign(new Tally(), this, { regression: this.regression?.copy() });
  }
}

/** The variance of several tallies' rewards taken together, or 0 if there are none. */
export function overallVariance(holders: readonly { readonly tally: Tally }[]): number {
  const all = new Tally();
  for (let place = 0; place < holders.length; place++) all.absorb(holders[place].tally);
  return all.weight > 0 ? all.scatter / all.weight : 0;
}
