import { Span } from "@ml/core/kernels/span";

/** |a − b|² in 64 bits. It adds two columns at a time, so its last bits are not those of `squaredSums`. */
export function squaredGap(a: Span<f64>, b: Span<f64>, width: i32): f64 {
  let squares = f64x2.splat(0);
  for (let column = 0; column + 1 < width; column += 2) {
    const gaps = f64x2.sub(a.vector(column), b.vector(column));
    squares = f64x2.add(squares, f64x2.mul(gaps, gaps));
  }
  const last = width & 1 ? a[width - 1] - b[width - 1] : 0;
  return f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1) + last * last;
}
