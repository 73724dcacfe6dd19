// The loops take four numbers a turn, because V8 looks the arrays up again on every turn.

/** The inner product of two vectors of the same length. */
export function dot(a: Float64Array, b: Float64Array): number {
  let even = 0;
  let odd = 0;
  let place = 0;
  for (const last = (a.length - 3) | 0; place < last; place += 4) {
    even += a[place] * b[place] + a[place + 2] * b[place + 2];
    odd += a[place + 1] * b[place + 1] + a[place + 3] * b[place + 3];
  }
  for (; place < a.length; place++) even += a[place] * b[place];
  return even + odd;
}

/** target += factor × source. */
export function addMultiple(target: Float64Array, factor: number, source: Float64Array): Float64Array {
  let place = 0;
  for (const last = (target.length - 3) | 0; place < last; place += 4) {
    target[place] += factor * source[place];
    target[place + 1] += factor * source[place + 1];
    target[place + 2] += factor * source[place + 2];
    target[place + 3] += factor * source[place + 3];
  }
  for (; place < target.length; place++) target[place] += factor * source[place];
  return target;
}
