// Each rule as one would write it by hand: one loop over typed arrays, with no checks, names, pending
// selections or ledgers, and the engine's own random numbers. Each returns its total reward.

export interface Game {
  readonly rounds: number;
  readonly arms: number;
  /** What each arm pays, for `ROWS` rounds that repeat. */
  readonly rewards: Float64Array;
  readonly contexts: readonly Float64Array[];
}

export const ROWS = 2 ** 14;

const normal = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());

function gamma(shape: number): number {
  const d = shape - 1 / 3;
  const c = 1 / Math.sqrt(9 * d);
  while (true) {
    const z = normal();
    const v = (1 + c * z) * (1 + c * z) * (1 + c * z);
    if (v <= 0) continue;
    const u = Math.random();
    if (u < 1 - 0.0331 * z * z * z * z || Math.log(u) < (z * z) / 2 + d * (1 - v + Math.log(v))) return d * v;
  }
}

type Choose = (pulls: Float64Array, sums: Float64Array, round: number) => number;

/** A process measures one rule, so `choose` is inlined. */
const loop =
  (choose: Choose) =>
  ({ rounds, arms, rewards }: Game): number => {
    const pulls = new Float64Array(arms);
    const sums = new Float64Array(arms);
    for (let round = 0; round < rounds; round++) {
      const arm = round < arms ? round : choose(pulls, sums, round);
      pulls[arm]++;
      sums[arm] += rewards[(round & (ROWS - 1)) * arms + arm];
    }
    return sums.reduce((total, sum) => total + sum);
  };

const highest =
  (score: (pulls: number, sum: number, shared: number) => number, perRound = (_round: number) => 0): Choose =>
  (pulls, sums, round) => {
    const shared = perRound(round);
    let best = 0;
    let bestScore = -Infinity;
    for (let arm = 0; arm < pulls.length; arm++) {
      const value = score(pulls[arm], sums[arm], shared);
      if (value > bestScore) {
        best = arm;
        bestScore = value;
      }
    }
    return best;
  };

const anyArm: Choose = (pulls) => Math.floor(Math.random() * pulls.length);

function times(matrix: Float64Array, x: Float64Array, into: Float64Array): void {
  for (let row = 0; row < x.length; row++) {
    let sum = 0;
    for (let column = 0; column < x.length; column++) sum += matrix[row * x.length + column] * x[column];
    into[row] = sum;
  }
}

/** With each arm's inverse kept by Sherman and Morrison's formula. */
function linUcb({ rounds, arms, rewards, contexts }: Game): number {
  const width = contexts[0].length;
  const identity = () =>
    Float64Array.from({ length: width * width }, (_, cell) => Number(cell % (width + 1) === 0));
  const inverses = Array.from({ length: arms }, identity);
  const moments = inverses.map(() => new Float64Array(width));
  const products = inverses.map(() => new Float64Array(width));
  let total = 0;
  for (let round = 0; round < rounds; round++) {
    const x = contexts[round & (ROWS - 1)];
    let best = 0;
    let bestBound = -Infinity;
    let bestVariance = 0;
    for (let arm = 0; arm < arms; arm++) {
      const product = products[arm];
      const moment = moments[arm];
      times(inverses[arm], x, product);
      let mean = 0;
      let variance = 0;
      for (let i = 0; i < width; i++) {
        mean += moment[i] * product[i];
        variance += x[i] * product[i];
      }
      if (mean + Math.sqrt(variance) <= bestBound) continue;
      best = arm;
      bestBound = mean + Math.sqrt(variance);
      bestVariance = variance;
    }
    const reward = rewards[(round & (ROWS - 1)) * arms + best];
    const product = products[best];
    const inverse = inverses[best];
    for (let i = 0; i < width; i++) {
      const factor = product[i] / (1 + bestVariance);
      for (let j = 0; j < width; j++) inverse[i * width + j] -= factor * product[j];
      moments[best][i] += reward * x[i];
    }
    total += reward;
  }
  return total;
}

function betaDraw(pulls: number, sum: number): number {
  const first = gamma(1 + sum);
  return first / (first + gamma(1 + pulls - sum));
}

export function bareLoop(rule: string): (game: Game) => number {
  if (rule === "linUcb") return linUcb;
  if (rule === "uniformRandom") return loop(anyArm);
  if (rule === "thompson") return loop(highest(betaDraw));
  // Rewards of 0 and 1 are their own squares, so the sums give the variance.
  if (rule === "thompson, Gaussian") {
    return loop(
      highest(
        (pulls, sum) => sum / pulls + normal() * Math.sqrt((1 + sum - (sum * sum) / pulls) / (pulls * pulls)),
      ),
    );
  }
  if (rule === "ucb") {
    return loop(
      highest(
        (pulls, sum, reach) => sum / pulls + Math.sqrt(reach / pulls),
        (round) => 1.5 * Math.log(round + 1),
      ),
    );
  }
  const greediest = highest((pulls, sum) => sum / pulls);
  return loop((pulls, sums, round) =>
    Math.random() < 0.1 ? anyArm(pulls, sums, round) : greediest(pulls, sums, round),
  );
}
