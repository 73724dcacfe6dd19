export interface Quadrature {
  readonly points: Float64Array;
  readonly weights: Float64Array;
}

const MAX_NEWTON_STEPS = 20;

/** The Legendre polynomial of this degree, and its slope, by Bonnet's recurrence. */
function legendre(degree: number, x: number): { value: number; slope: number } {
  let [lower, value] = [1, x];
  for (let next = 2; next <= degree; next++) {
    [lower, value] = [value, ((2 * next - 1) * x * value - (next - 1) * lower) / next];
  }
  return { value, slope: (degree * (x * value - lower)) / (x * x - 1) };
}

/** The Gauss-Legendre rule on (0, 1), which is exact for polynomials of degree below 2 × `count`. */
export function gaussLegendre(count: number): Quadrature {
  const points = new Float64Array(count);
  const weights = new Float64Array(count);
  for (let point = 0; point < count; point++) {
    let root = Math.cos((Math.PI * (point + 0.75)) / (count + 0.5));
    for (let step = 0, change = 1; step < MAX_NEWTON_STEPS && Math.abs(change) > 1e-15; step++) {
      const { value, slope } = legendre(count, root);
      change = value / slope;
      root -= change;
    }
    points[point] = (1 - root) / 2;
    weights[point] = 1 / ((1 - root * root) * legendre(count, root).slope ** 2);
  }
  return { points, weights };
}
