// Weighted statistics of finite values. Weights are positive, and whole ones act as repeats.

const bitsOfDouble = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/**
 * The power of two nearest below `magnitude`, or 1 for 0. Dividing by it is exact. It is read from the exponent's
 * bits, because engines round `Math.log2` differently.
 */
export function powerOfTwoBelow(magnitude: number): number {
  if (!(magnitude > 0)) return 1;
  bitsOfDouble.setFloat64(0, magnitude);
  const exponent = Math.max(1, Math.min(2046, bitsOfDouble.getUint16(0) >>> 4));
  bitsOfDouble.setFloat64(0, 0);
  bitsOfDouble.setUint16(0, exponent << 4);
  return bitsOfDouble.getFloat64(0);
}

/** The least and the greatest value. */
export function extent(values: Float64Array): { min: number; max: number } {
  let min = Infinity;
  let max = -Infinity;
  for (let row = 0; row < values.length; row++) {
    if (values[row] < min) min = values[row];
    if (values[row] > max) max = values[row];
  }
  return { min, max };
}

/** Whether no value is NaN or infinite. */
export function areFinite(values: Float32Array | Float64Array): boolean {
  for (let place = 0; place < values.length; place++) if (!Number.isFinite(values[place])) return false;
  return true;
}

/** The sum of the values. */
export function sum(values: Float64Array): number {
  let total = 0;
  for (let row = 0; row < values.length; row++) total += values[row];
  return total;
}

/** Between its inverse and this, a variance has lost nothing to overflow or underflow. */
const SAFE_VARIANCE = 1e100;

/** The weighted sum of (scale × value - origin - offset) to the power. */
function sumOfDistances(
  values: Float64Array,
  weights: Float64Array | undefined,
  { scale, origin, offset, power }: { scale: number; origin: number; offset: number; power: 1 | 2 },
): number {
  let total = 0;
  for (let row = 0; row < values.length; row++) {
    const distance = values[row] * scale - origin - offset;
    const term = power === 2 ? distance * distance : distance;
    total += weights === undefined ? term : weights[row] * term;
  }
  return total;
}

/**
 * The mean and the standard deviation (divisor n). Values are measured from the first one, so a constant column
 * gets exactly 0. If they are huge or tiny, a power of two becomes their unit, so no square overflows or underflows.
 */
export function moments(values: Float64Array, weights?: Float64Array): { mean: number; deviation: number } {
  const totalWeight = weights ? sum(weights) : values.length;
  function measure(unit: number) {
    const scale = 1 / unit;
    const origin = values[0] * scale;
    const offset = sumOfDistances(values, weights, { scale, origin, offset: 0, power: 1 }) / totalWeight;
    const variance = sumOfDistances(values, weights, { scale, origin, offset, power: 2 }) / totalWeight;
    return { mean: (origin + offset) * unit, deviation: Math.sqrt(variance) * unit };
  }
  const plain = measure(1);
  const variance = plain.deviation ** 2;
  if (variance * Math.min(1, totalWeight) > 1 / SAFE_VARIANCE && variance < SAFE_VARIANCE) return plain;
  const { min, max } = extent(values);
  return measure(powerOfTwoBelow(Math.max(-min, max)));
}

/** Moves the values of `start..end` that are below `bound` (or equal to it) to the front; gives their end. */
function moveLowerToFront(
  values: Float64Array,
  weights: Float64Array | undefined,
  { start, end, bound, orEqual }: { start: number; end: number; bound: number; orEqual: boolean },
): number {
  let front = start;
  // Always swapping avoids a branch that the processor could not predict.
  for (let place = start; place < end; place++) {
    const value = values[place];
    values[place] = values[front];
    values[front] = value;
    if (weights) {
      const weight = weights[place];
      weights[place] = weights[front];
      weights[front] = weight;
    }
    front += Number(orEqual ? value <= bound : value < bound);
  }
  return front;
}

/**
 * The value with the share `level` of the weight below it, or the midpoint where that falls between
 * two values (R's type 2). Found by quickselect, which reorders both arrays.
 */
export function selectQuantile(values: Float64Array, level: number, weights?: Float64Array): number {
  const weightOf = (start: number, end: number) =>
    weights ? sum(weights.subarray(start, end)) : end - start;
  let wanted = level * weightOf(0, values.length);
  const tolerance = 1e-12 * wanted;
  let start = 0;
  let end = values.length;
  let nextAbove: number | undefined;

  // Steps of the golden ratio spread the pivots, whatever the order of the values.
  for (let position = 0.5; ; position = (position + 0.618033988749895) % 1) {
    const bound = values[start + Math.floor(position * (end - start))];
    const lowerEnd = moveLowerToFront(values, weights, { start, end, bound, orEqual: false });
    const lowerWeight = weightOf(start, lowerEnd);
    if (lowerEnd > start && wanted <= lowerWeight + tolerance) {
      end = lowerEnd;
      nextAbove = bound;
      continue;
    }
    start = moveLowerToFront(values, weights, { start: lowerEnd, end, bound, orEqual: true });
    wanted -= lowerWeight + weightOf(lowerEnd, start);
    if (wanted < -tolerance) return bound;
    if (start === end) return nextAbove === undefined ? bound : bound / 2 + nextAbove / 2;
    if (wanted <= tolerance) return bound / 2 + extent(values.subarray(start, end)).min / 2;
  }
}
