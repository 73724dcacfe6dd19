/** Multiplying by 2²⁷ + 1 splits a double into two halves whose products are exact (Veltkamp). */
const SPLITTER = 134217729;

function highHalf(value: number): number {
  const spread = SPLITTER * value;
  return spread - (spread - value);
}

/**
 * The dot product of `row` with the top of a column of a square matrix, as if it were summed in twice
 * the precision and then rounded. The rounding error of each product and each sum is itself a double,
 * and these are added up on the side: algorithm Dot2 of Ogita, Rump and Oishi (2005).
 */
export function preciseDot(row: Float64Array, upperTriangle: Float64Array, column: number): number {
  let total = 0;
  let error = 0;
  for (let place = 0; place <= column; place++) {
    const a = row[place];
    const b = upperTriangle[place * row.length + column];
    const aHigh = highHalf(a);
    const bHigh = highHalf(b);
    const product = a * b;
    error +=
      (a - aHigh) * (b - bHigh) - (product - aHigh * bHigh - (a - aHigh) * bHigh - aHigh * (b - bHigh));
    const next = total + product;
    const absorbed = next - total;
    error += total - (next - absorbed) + (product - absorbed);
    total = next;
  }
  return total + error;
}
