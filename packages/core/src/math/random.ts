import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus, xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import { checkOption, option } from "../learner/options.js";

interface MutableArrayLike<Item> {
  [index: number]: Item;
  readonly length: number;
}

/** A stream of pseudo-random numbers that depends only on its seed. */
export interface Random {
  /** Uniform in [0, 1). */
  uniform(): number;
  /** Uniform in [0, 1) in steps of 2⁻³², at half the cost. */
  coarseUniform(): number;
  /** A whole number from 0 to `count` - 1. */
  integer(count: number): number;
  /** Standard normal. */
  normal(): number;
  /** Shuffles in place. With `count`, only the first `count` places are drawn: a sample without replacement. */
  shuffle<Items extends MutableArrayLike<unknown>>(items: Items, count?: number): Items;
  /** Four 32-bit integers, from which `seededRandom` continues this stream. */
  state(): readonly number[];
}

function resumedGenerator(state: readonly number[]) {
  // A state of all zeros would give zeros for ever.
  const isSound = state.length === 4 && state.every((word) => word === (word | 0)) && state.some(Boolean);
  if (!isSound) throw new TypeError("seededRandom: a state is four 32-bit integers, not all 0.");
  return xoroshiro128plusFromState(state);
}

function seededGenerator(seed: number) {
  checkOption("seededRandom", "seed", option.seed(), seed);
  const generator = xoroshiro128plus(seed);
  // The first outputs of small seeds are nearly all ones.
  generator.jump();
  return generator;
}

/** Starts a stream from a seed, or continues one from its `state()`. */
export function seededRandom(seed: number | readonly number[] = 0): Random {
  const generator = Array.isArray(seed) ? resumedGenerator(seed) : seededGenerator(seed as number);
  const uniform = () => uniformFloat64(generator);
  return {
    uniform,
    coarseUniform: () => (generator.next() >>> 0) / 2 ** 32,
    state: () => generator.getState(),
    integer: (count) => uniformInt(generator, 0, count - 1),
    // Box and Muller (1958).
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    shuffle(items, count = items.length - 1) {
      for (let place = 0; place < count; place++) {
        const other = uniformInt(generator, place, items.length - 1);
        const item = items[place];
        items[place] = items[other];
        items[other] = item;
      }
      return items;
    },
  };
}
