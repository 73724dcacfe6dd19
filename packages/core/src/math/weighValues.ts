/**
 * The distinct values, in the order of their first appearance, and the total weight of each. It is a hash table with
 * linear probing: a Map would make an object of every double.
 */
export function weighValues(
  values: Float64Array,
  weights?: Float64Array,
): { distinct: Float64Array; totals: Float64Array } {
  const bits = 33 - Math.clz32(values.length);
  // A slot holds a value's place plus 1. Left at 0, the pages of a table that few values use are never touched.
  const slots = new Int32Array(2 ** bits);
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const [distinct, totals] = [new Float64Array(values.length), new Float64Array(values.length)];
  let count = 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    // The sign is left out, since 0 and -0 are one value.
    const hash = Math.imul(words[2 * row], 0x85ebca6b) ^ (words[2 * row + 1] & 0x7fffffff);
    let slot = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> (32 - bits);
    while (slots[slot] > 0 && distinct[slots[slot] - 1] !== value) slot = (slot + 1) & (slots.length - 1);
    if (slots[slot] === 0) {
      distinct[count++] = value + 0;
      slots[slot] = count;
    }
    totals[slots[slot] - 1] += weights ? weights[row] : 1;
  }
  return { distinct: distinct.subarray(0, count), totals: totals.subarray(0, count) };
}
