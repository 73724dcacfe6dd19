// Arithmetic in twice the precision of doubles.
import { productError, sumError } from "@ml/core/authoring";

/**
 * The dot product of `row` with a column of an upper triangle, as if summed in twice the precision and
 * then rounded: algorithm Dot2 of Ogita, Rump and Oishi (2005).
 */
export function preciseDot(row: Float64Array, upperTriangle: Float64Array, column: number): number {
  let total = 0;
  let error = 0;
  for (let place = 0; place <= column; place++) {
    const factor = upperTriangle[place * row.length + column];
    const product = row[place] * factor;
    error += productError(row[place], factor) + sumError(total, product);
    total += product;
  }
  return total + error;
}

/** 10²² is the last power of ten that a double holds exactly. */
const MAX_POWER = 1e22;
/** With more digits than 14, many doubles would pass for decimals by chance. */
const MAX_DIGITS = 1e14;

/** What a short decimal lost in being rounded to `value`: for 0.1 it is -5.55e-18. NaN if there is no such decimal. */
export function decimalRemainder(value: number): number {
  for (let power = 1; power <= MAX_POWER && Math.abs(value * power) < MAX_DIGITS; power *= 10) {
    const digits = Math.round(value * power);
    if (digits / power === value) return (digits - value * power - productError(value, power)) / power;
  }
  return Number.NaN;
}
