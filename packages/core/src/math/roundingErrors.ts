// The rounding error of a sum or a product is itself a double, and can be found exactly (Dekker, 1971).

/** The true a + b, less the rounded one (Knuth's two-sum). */
export function sumError(a: number, b: number): number {
  const absorbed = a + b - a;
  return a - (a + b - absorbed) + (b - absorbed);
}

/** The first 26 bits of a double. The product of two such halves is exact. */
function highHalf(value: number): number {
  const spread = (2 ** 27 + 1) * value;
  return spread - (spread - value);
}

/** The true a × b, less the rounded one. */
export function productError(a: number, b: number): number {
  const aHigh = highHalf(a);
  const bHigh = highHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}
