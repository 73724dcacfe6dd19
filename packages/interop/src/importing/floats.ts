// Neighbouring floating-point numbers. Those of one sign are in the order of their bit patterns.

const scratch = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

export function doubleBelow(value: number): number {
  if (value === -Infinity) return value;
  if (value === 0) return -Number.MIN_VALUE;
  scratch.setFloat64(0, value);
  scratch.setBigInt64(0, scratch.getBigInt64(0) + (value > 0 ? -1n : 1n));
  return scratch.getFloat64(0);
}

export const doubleAbove = (value: number) => -doubleBelow(-value);

function floatBelow(float: number): number {
  if (float === 0) return -(2 ** -149);
  scratch.setFloat32(0, float);
  scratch.setInt32(0, scratch.getInt32(0) + (float > 0 ? -1 : 1));
  return scratch.getFloat32(0);
}

/**
 * The greatest double that is less than `bound` when both are rounded to 32 bits. Comparing a double
 * with it gives what comparing the two floats would, so rows need no rounding.
 */
export function lastDoubleRoundingBelow(bound: number): number {
  const float = Math.fround(bound);
  if (!Number.isFinite(float)) return float;
  const halfway = (float + floatBelow(float)) / 2;
  return Math.fround(halfway) < float ? halfway : doubleBelow(halfway);
}

export const firstDoubleRoundingTo = (value: number) => doubleAbove(lastDoubleRoundingBelow(value));
