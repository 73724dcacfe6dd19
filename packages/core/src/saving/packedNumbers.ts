// Long lists of numbers in a saved model. A forest's thresholds, values and sizes repeat a great deal,
// so where it is shorter, the distinct ones are listed once and the list holds small indexes to them.
import * as v from "valibot";
import { packArray, requireSound, savedArray } from "./fields.js";

export interface PackedNumbers {
  readonly doubles: string;
  /** Indexes into `doubles`, seven bits to a byte, low bits first; a byte's top bit says that more follow. */
  readonly indexes?: string;
}

const MIN_INDEXED = 256;
const MAX_DISTINCT = 2 ** 21;

/** Numbers each distinct bit pattern as it first appears, in a hash table. Gives undefined if too many differ. */
function indexDistinct(values: Float64Array): { distinct: Float64Array; indexes: Uint8Array } | undefined {
  const most = Math.min(MAX_DISTINCT, values.length >> 1);
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const distinct = new Int32Array(2 * most);
  const shift = Math.clz32(most) - 1;
  const slots = new Int32Array(2 ** (32 - shift));
  const indexes = new Uint8Array(3 * values.length);
  let count = 0;
  let length = 0;
  for (let place = 0; place < words.length; place += 2) {
    const low = words[place];
    const high = words[place + 1];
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
    for (; index > 0x7f; index >>>= 7) indexes[length++] = index | 0x80;
    indexes[length++] = index;
  }
  return { distinct: new Float64Array(distinct.buffer, 0, count), indexes: indexes.subarray(0, length) };
}

export function packNumbers(values: Float64Array): PackedNumbers {
  const indexed = values.length >= MIN_INDEXED ? indexDistinct(values) : undefined;
  return indexed
    ? { doubles: packArray(indexed.distinct), indexes: packArray(indexed.indexes) }
    : { doubles: packArray(values) };
}

function lookUp(distinct: Float64Array, indexes: Uint8Array): Float64Array {
  let count = 0;
  for (let place = 0; place < indexes.length; place++) count += 1 - (indexes[place] >>> 7);
  const values = new Float64Array(count);
  for (let item = 0, place = 0; item < count; item++) {
    let index = 0;
    for (let shift = 0, byte = 0x80; byte > 0x7f; shift += 7) {
      byte = indexes[place++];
      index |= (byte & 0x7f) << shift;
    }
    requireSound(index >= 0 && index < distinct.length, "a list refers to a number that it lacks");
    values[item] = distinct[index];
  }
  return values;
}

export function savedNumbers(): v.GenericSchema<unknown, Float64Array> {
  return v.pipe(
    v.object({ doubles: savedArray(Float64Array), indexes: v.optional(savedArray(Uint8Array)) }),
    v.transform(({ doubles, indexes }) => (indexes ? lookUp(doubles, indexes) : doubles)),
  );
}
