// Distributions of an arm's true mean, tabulated by integrating their densities.

/** A distribution function, as its values at ascending points. */
export interface Belief {
  readonly points: Float64Array;
  readonly levels: Float64Array;
}

const CELLS = 2048;
/** Even an exponential tail holds under 1e-7 beyond this many standard deviations. */
const REACH = 16;
const MOST_SHARED_POINTS = 8192;

/** The midpoint rule. `logDensity` need not be normalised, but is near 0 at the peak. */
function tabulate(from: number, to: number, logDensity: (point: number) => number): Belief {
  const step = (to - from) / CELLS;
  const points = Float64Array.from({ length: CELLS + 1 }, (_, place) => from + place * step);
  const masses = new Float64Array(CELLS + 1);
  for (let cell = 0; cell < CELLS; cell++) {
    masses[cell + 1] = masses[cell] + Math.exp(logDensity(from + (cell + 0.5) * step));
  }
  return { points, levels: masses.map((mass) => mass / masses[CELLS]) };
}

/** Beta, with shapes of at least 1. */
export function betaBelief(alpha: number, beta: number): Belief {
  const mean = alpha / (alpha + beta);
  const reach = REACH * Math.sqrt((mean * (1 - mean)) / (alpha + beta + 1));
  return tabulate(
    Math.max(0, mean - reach),
    Math.min(1, mean + reach),
    (rate) => (alpha - 1) * Math.log(rate / mean) + (beta - 1) * Math.log((1 - rate) / (1 - mean)),
  );
}

/** Student's t, shifted and scaled. With t = √ν tan θ its long tails become the density cos θ ^ (ν - 1). */
export function studentBelief(center: number, scale: number, degrees: number): Belief {
  const reach = Math.min(Math.PI / 2, REACH / Math.sqrt(degrees));
  const { points, levels } = tabulate(-reach, reach, (angle) => (degrees - 1) * Math.log(Math.cos(angle)));
  return { points: points.map((angle) => center + scale * Math.sqrt(degrees) * Math.tan(angle)), levels };
}

function interpolate(inputs: Float64Array, outputs: Float64Array, input: number): number {
  let low = 0;
  let high = inputs.length - 1;
  if (input >= inputs[high]) return outputs[high];
  if (input < inputs[low]) return outputs[low];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (inputs[middle] <= input) low = middle;
    else high = middle;
  }
  return (
    outputs[low] + ((input - inputs[low]) / (inputs[high] - inputs[low])) * (outputs[high] - outputs[low])
  );
}

export function quantile({ points, levels }: Belief, level: number): number {
  return interpolate(levels, points, level);
}

/** Points that are dense wherever any belief has mass, from where the largest of the means may begin. */
function sharedPoints(beliefs: readonly Belief[]): Float64Array {
  const start = beliefs.reduce((most, belief) => Math.max(most, quantile(belief, 1e-9)), -Infinity);
  const all = new Float64Array(beliefs.length * (CELLS + 1));
  for (const [place, { points }] of beliefs.entries()) all.set(points, place * (CELLS + 1));
  const relevant = all.filter((point) => point >= start).sort();
  const stride = Math.ceil(relevant.length / MOST_SHARED_POINTS);
  return relevant.filter((_, place) => (relevant.length - 1 - place) % stride === 0);
}

/**
 * The probability that each of several independent values is the largest. The largest has the distribution
 * function Π Fᵢ, and where it falls at x, it is the i-th with odds in proportion to d log Fᵢ(x).
 */
export function probabilitiesOfLargest(beliefs: readonly Belief[]): number[] {
  const probabilities = beliefs.map(() => 0);
  const logFloor = Math.log(Number.MIN_VALUE);
  const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);
  let before = beliefs.map(() => logFloor);
  for (const point of sharedPoints(beliefs)) {
    const after = beliefs.map(({ points, levels }) =>
      Math.max(logFloor, Math.log(interpolate(points, levels, point))),
    );
    const rise = total(after) - total(before);
    if (rise <= 0) continue;
    const mass = Math.exp(total(after)) - Math.exp(total(before));
    for (let place = 0; place < beliefs.length; place++) {
      probabilities[place] += (mass * Math.max(0, after[place] - before[place])) / rise;
    }
    before = after;
  }
  const whole = total(probabilities);
  return probabilities.map((probability) => probability / whole);
}
