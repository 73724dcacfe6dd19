// exp and log on two doubles at once, good to about 1e-14. They use no tables, so they bring no static data.

const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;
const LOG2_E: f64 = 1.0 / (LN2_HIGH + LN2_LOW);
/** Adding 1.5 × 2⁵² rounds a double to a whole number, and leaves that number in its low bits. */
const ROUNDER: f64 = 6755399441055744.0;

/** Static methods, because `@inline` on a plain function is not TypeScript. */
export class Vector {
  /** Whole numbers of magnitude below 2⁵¹ as doubles. WebAssembly has no instruction for it. */
  @inline static toDoubles(integers: v128): v128 {
    return f64x2.sub(i64x2.add(integers, f64x2.splat(ROUNDER)), f64x2.splat(ROUNDER));
  }

  /** The nearest whole numbers to doubles of magnitude below 2⁵¹. */
  @inline static toIntegers(doubles: v128): v128 {
    return i64x2.sub(f64x2.add(doubles, f64x2.splat(ROUNDER)), f64x2.splat(ROUNDER));
  }

  /** The first lanes of two vectors. */
  @inline static firsts(a: v128, b: v128): v128 {
    return f64x2.shuffle(a, b, 0, 2);
  }

  @inline static seconds(a: v128, b: v128): v128 {
    return f64x2.shuffle(a, b, 1, 3);
  }

  @inline static sumOfLanes(doubles: v128): f64 {
    return f64x2.extract_lane(doubles, 0) + f64x2.extract_lane(doubles, 1);
  }

  /** a + b × x. */
  @inline static line(a: v128, b: v128, x: v128): v128 {
    return f64x2.add(a, f64x2.mul(b, x));
  }

  /** c0 + c1 x + c2 x² + c3 x³, in two halves that the processor can overlap. */
  @inline static cubic(c0: f64, c1: f64, c2: f64, c3: f64, x: v128, squared: v128): v128 {
    const low = Vector.line(f64x2.splat(c0), f64x2.splat(c1), x);
    return Vector.line(low, Vector.line(f64x2.splat(c2), f64x2.splat(c3), x), squared);
  }

  /** eˣ = 2ᵏ eʳ with |r| ≤ ln 2 / 2, and eʳ from its Taylor series. x is first held within ±700. */
  @inline static exp(exponent: v128): v128 {
    const x = f64x2.pmin(f64x2.pmax(exponent, f64x2.splat(-700)), f64x2.splat(700));
    const rounded = Vector.line(f64x2.splat(ROUNDER), x, f64x2.splat(LOG2_E));
    const k = f64x2.sub(rounded, f64x2.splat(ROUNDER));
    const r = Vector.line(Vector.line(x, k, f64x2.splat(-LN2_HIGH)), k, f64x2.splat(-LN2_LOW));
    const r2 = f64x2.mul(r, r);
    const r4 = f64x2.mul(r2, r2);
    const high = Vector.cubic(1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, r, r2);
    const middle = Vector.line(Vector.cubic(1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, r, r2), high, r4);
    const series = Vector.line(Vector.cubic(1, 1, 0.5, 1.0 / 6, r, r2), middle, r4);
    return i64x2.add(series, i64x2.shl(rounded, 52));
  }

  /** ln x = k ln 2 + 2 artanh((m - 1) / (m + 1)), where x = 2ᵏ m with m near 1. x must be positive and normal. */
  @inline static log(x: v128): v128 {
    const exponentBits = i64x2.shl(i64x2.splat(-1), 52);
    const shift = v128.and(i64x2.sub(x, f64x2.splat(Math.SQRT1_2)), exponentBits);
    const m = i64x2.sub(x, shift);
    const k = Vector.toDoubles(i64x2.shr_s(shift, 52));
    const s = f64x2.div(f64x2.sub(m, f64x2.splat(1)), f64x2.add(m, f64x2.splat(1)));
    const s2 = f64x2.mul(s, s);
    const s4 = f64x2.mul(s2, s2);
    const high = Vector.cubic(2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, s2, s4);
    const series = Vector.line(Vector.cubic(2, 2.0 / 3, 2.0 / 5, 2.0 / 7, s2, s4), high, f64x2.mul(s4, s4));
    return Vector.line(f64x2.mul(k, f64x2.splat(Math.LN2)), s, series);
  }
}
