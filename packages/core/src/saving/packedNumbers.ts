// Long lists of numbers in a saved model. A forest's thresholds, values and sizes repeat a great deal,
// so where it is shorter, the distinct ones are listed once and the list holds small indexes to them.
import * as v from "valibot";
import { madeOnce, packArray, requireSound, savedArray } from "./fields.js";

/** Doubles as they stand in a saved model. */
export interface PackedNumbers {
  readonly doubles: string;
  /** Indexes into `doubles`, each of 1, 2 or 4 bytes: the fewest that can tell them apart. */
  readonly indexes?: string;
}

type Indexes = Uint8Array | Uint16Array | Uint32Array;

const MIN_INDEXED = 256;
const MIN_SAMPLED = 2 ** 14;
const DISTINCT_COUNTS = [2 ** 8, 2 ** 16, 2 ** 21];

function indexTypeFor(distinctCount: number) {
  if (distinctCount <= 2 ** 8) return Uint8Array;
  return distinctCount <= 2 ** 16 ? Uint16Array : Uint32Array;
}

/** Numbers each distinct bit pattern as it first appears, in a hash table. Gives undefined if more than `most` differ. */
function indexDistinct(values: Float64Array, most: number): [Float64Array, Indexes] | undefined {
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const distinct = new Int32Array(2 * most);
  const shift = Math.clz32(most) - 1;
  const slots = new Int32Array(2 ** (32 - shift));
  const indexes = new (indexTypeFor(most))(values.length);
  let count = 0;
  for (let item = 0; item < indexes.length; item++) {
    const low = words[2 * item];
    const high = words[2 * item + 1];
    let slot = Math.imul(Math.imul(high ^ (high >>> 15), 0x85ebca6b) ^ low, 0x9e3779b1) >>> shift;
    let index = slots[slot] - 1;
    while (index >= 0 && (distinct[2 * index] !== low || distinct[2 * index + 1] !== high)) {
      slot = (slot + 1) & (slots.length - 1);
      index = slots[slot] - 1;
    }
    if (index < 0) {
      if (count === most) return undefined;
      index = count++;
      slots[slot] = count;
      distinct[2 * index] = low;
      distinct[2 * index + 1] = high;
    }
    indexes[item] = index;
  }
  return [new Float64Array(distinct.buffer, 0, count), indexes];
}

/**
 * Whether a sample has too few repeats for a quarter of the values to be all that differ. Of 8√n draws, 32 are
 * expected to repeat an earlier one if all values differ, and at least 128 if a quarter do.
 */
function seemsMostlyDistinct(values: Float64Array): boolean {
  const sample = new Float64Array(8 * Math.round(Math.sqrt(values.length)));
  for (let item = 0, state = 1; item < sample.length; item++) {
    // Park and Miller's generator.
    state = (48_271 * state) % 2_147_483_647;
    sample[item] = values[state % values.length];
  }
  return !indexDistinct(sample, sample.length - 72);
}

/** Small tables are tried first: one that suffices stays in the cache, and one that does not is soon full. */
export function packNumbers(values: Float64Array): PackedNumbers {
  const { length } = values;
  const mayRepeat = length >= MIN_INDEXED && !(length >= MIN_SAMPLED && seemsMostlyDistinct(values));
  for (const most of mayRepeat ? DISTINCT_COUNTS : []) {
    const indexed = indexDistinct(values, Math.min(most, length >> 2));
    if (indexed) return { doubles: packArray(indexed[0]), indexes: packArray(indexed[1]) };
    if (most >= length >> 2) break;
  }
  return { doubles: packArray(values) };
}

function lookUp(distinct: Float64Array, indexes: Indexes): Float64Array {
  const values = new Float64Array(indexes.length);
  let item = 0;
  for (; item < values.length && indexes[item] < distinct.length; item++)
    values[item] = distinct[indexes[item]];
  requireSound(item === values.length, "a list refers to a number that it lacks");
  return values;
}

/** For `parseSaved`: doubles that `packNumbers` wrote. */
export const savedNumbers: () => v.GenericSchema<unknown, Float64Array> = /* @__PURE__ */ madeOnce(() =>
  v.pipe(
    v.object({ doubles: savedArray(Float64Array), indexes: v.optional(v.string()) }),
    v.transform(({ doubles, indexes }) =>
      indexes === undefined
        ? doubles
        : lookUp(doubles, v.parse(savedArray<Indexes>(indexTypeFor(doubles.length)), indexes)),
    ),
  ),
);
