// Programs write doubles with 17 digits, which is more than one double can count. Two can (Dekker 1971).
import { productError } from "@ml/core/authoring";

/** Those that a double holds exactly. */
export const POWERS_OF_TEN: readonly number[] = [
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
  1e20, 1e21, 1e22,
];

/**
 * The double nearest to (head × scale + tail) / divisor, where the head has 15 digits and the tail is below the
 * scale. NaN if that is too close to call, or so large that it may be an identifier.
 */
export function divideExactly(head: number, scale: number, tail: number, divisor: number): number {
  const product = head * scale;
  const quotient = product / divisor;
  if (scale > 1e15 || quotient > 9e15) return Number.NaN;
  const remainder =
    product - quotient * divisor - productError(quotient, divisor) + productError(head, scale) + tail;
  // The correction is within 10⁻²⁹ of the quotient's size, and matters only from 10⁻¹⁷ on.
  const correction = remainder / divisor;
  const nearest = quotient + correction * (1 + 1e-9);
  return nearest === quotient + correction * (1 - 1e-9) ? nearest : Number.NaN;
}
