import { type Random, seededRandom } from "@ml/core";

/** Without a seed the stream is a fresh one, so that servers do not choose in step. */
export function randomStream(seed: number | null): Random {
  return seededRandom(seed ?? [...crypto.getRandomValues(new Int32Array(4))]);
}

export function drawItem<Item>(random: Random, items: readonly Item[]): Item {
  return items[(random.coarseUniform() * items.length) | 0];
}

/** Standard normal, by the polar method of Marsaglia and Bray (1964), which needs no cosine. */
export function drawNormal(random: Random): number {
  while (true) {
    const x = 2 * random.coarseUniform() - 1;
    const y = 2 * random.coarseUniform() - 1;
    const square = x * x + y * y;
    if (square > 0 && square < 1) return x * Math.sqrt((-2 * Math.log(square)) / square);
  }
}

/** Gamma with a shape of at least 1 and scale 1, by Marsaglia and Tsang (2000). Over 95% of tries succeed. */
export function drawGamma(random: Random, shape: number): number {
  const center = shape - 1 / 3;
  const step = 1 / Math.sqrt(9 * center);
  while (true) {
    const normal = drawNormal(random);
    const root = 1 + step * normal;
    if (root <= 0) continue;
    const cube = root * root * root;
    const square = normal * normal;
    const uniform = random.coarseUniform();
    // The first test is a cheap lower bound on the second.
    if (uniform < 1 - 0.0331 * square * square) return center * cube;
    if (Math.log(uniform) < square / 2 + center * (1 - cube + Math.log(cube))) return center * cube;
  }
}

/** Beta with shapes of at least 1: the first of two gamma variates, as a share of their sum. */
export function drawBeta(random: Random, alpha: number, beta: number): number {
  const first = drawGamma(random, alpha);
  return first / (first + drawGamma(random, beta));
}
