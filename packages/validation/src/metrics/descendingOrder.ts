import { indexes } from "@ml/core/authoring";

/** The places of the values, by rising magnitude: a radix sort, since the bits of |x| order as whole numbers do. */
function orderByMagnitude(values: Float64Array): Int32Array {
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  const digits = new Uint8Array(values.length);
  const starts = new Int32Array(257);
  let order = indexes(values.length);
  let sorted: Int32Array = new Int32Array(values.length);
  // The least significant byte comes first in memory, as the kernels also assume.
  for (let byte = 0; byte < 8; byte++) {
    const withoutSign = byte === 7 ? 0x7f : 0xff;
    starts.fill(0);
    for (let row = 0; row < digits.length; row++) {
      digits[row] = bytes[8 * row + byte] & withoutSign;
      starts[digits[row] + 1]++;
    }
    for (let digit = 1; digit < 256; digit++) starts[digit] += starts[digit - 1];
    for (let place = 0; place < order.length; place++) sorted[starts[digits[order[place]]]++] = order[place];
    [order, sorted] = [sorted, order];
  }
  return order;
}

/** The places of the values, from the greatest down. It is several times as fast as sorting with a comparison. */
export function descendingOrder(values: Float64Array): Int32Array {
  const byMagnitude = orderByMagnitude(values);
  const order = new Int32Array(values.length);
  let [front, back] = [0, values.length];
  for (let place = values.length - 1; place >= 0; place--) {
    const row = byMagnitude[place];
    order[values[row] < 0 ? --back : front++] = row;
  }
  return order;
}
