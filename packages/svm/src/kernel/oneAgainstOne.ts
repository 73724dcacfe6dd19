// A machine for each pair of classes, and how they decide together.
import type { FitOptions, Label } from "@ml/core";
import { type Arena, classSchema, reportProgress, withArena } from "@ml/core/authoring";
import { normaliseOdds, settled } from "../shared/calibration.js";
import type { Election } from "../shared/decisions.js";
import { Dual, type DualSetting, solveDuals } from "./dualSolver.js";
import { machineCount } from "./expansion.js";
import { signOf } from "./heldOut.js";
import type { SvcOptions } from "./options.js";
import { deferSigmoids, fitSigmoids } from "./pairSigmoids.js";
import { logOddsOf, type Sigmoid } from "./sigmoid.js";
import { type Outcome, outcomeOf, stepLimit } from "./training.js";

/** So many problems are in memory at once. */
const PAIRS_PER_BATCH = 64;
/** Holding rows out takes about as long as fitting. It waits for the first probability if it needs no more numbers than these. */
const MOST_NUMBERS_KEPT = 1 << 18;
/** Sums of such odds do not overflow. */
const MAX_LOG_ODDS = 600;

type Pair = readonly [first: number, second: number];

export interface PairwiseProblem {
  readonly options: SvcOptions;
  readonly setting: DualSetting;
  readonly classCount: number;
  readonly codes: Float64Array;
  /** C times the weight of the row and of its class. */
  readonly costs: Float64Array;
}

function pairsOf(classCount: number): Pair[] {
  const pairs: Pair[] = [];
  for (let first = 0; first < classCount; first++) {
    for (let second = first + 1; second < classCount; second++) pairs.push([first, second]);
  }
  return pairs;
}

/** The sign of a machine's first class. These are scikit-learn's conventions. */
function firstSign(classCount: number): number {
  return classCount === 2 ? -1 : 1;
}

function dualOf(arena: Arena, problem: PairwiseProblem, firstRows: number[], secondRows: number[]): Dual {
  const members = firstRows.concat(secondRows);
  const dual = new Dual(arena, members.length, stepLimit(problem.options, members.length));
  const lower = dual.lower.view;
  const upper = dual.upper.view;
  const residuals = dual.residuals.view;
  dual.rows.view.set(members);
  for (let variable = 0; variable < members.length; variable++) {
    const sign = firstSign(problem.classCount) * (variable < firstRows.length ? 1 : -1);
    (sign > 0 ? upper : lower)[variable] = sign * problem.costs[members[variable]];
    residuals[variable] = sign;
  }
  return dual;
}

/** Writes a machine's coefficients among each row's against the other classes. */
function keepCoefficients(
  { classCount, codes }: PairwiseProblem,
  dual: Dual,
  [first, second]: Pair,
  into: Float64Array,
): void {
  const rows = dual.rows.view;
  const solution = dual.coefficients.view;
  for (let variable = 0; variable < dual.size; variable++) {
    const sum = codes[rows[variable]] === first ? second - 1 : first;
    into[rows[variable] * (classCount - 1) + sum] = solution[variable];
  }
}

/** Gives each row's coefficients against the other classes, and each pair's outcome and log odds. */
export function fitPairs(
  problem: PairwiseProblem,
  fitOptions: FitOptions,
): { coefficients: Float64Array; outcomes: Outcome[]; sigmoids: () => readonly Sigmoid[] } {
  const { options, setting, classCount, codes, costs } = problem;
  const rowsOfClass = Array.from({ length: classCount }, (): number[] => []);
  for (let row = 0; row < codes.length; row++) rowsOfClass[codes[row]].push(row);
  const pairs = pairsOf(classCount);
  const coefficients = new Float64Array(codes.length * (classCount - 1));
  const weights = costs.map((cost) => cost / options.C);
  const waits =
    pairs.length <= PAIRS_PER_BATCH && setting.cells.length + 5 * coefficients.length <= MOST_NUMBERS_KEPT;
  const outcomes: Outcome[] = [];
  const fitted: Sigmoid[] = [];
  let deferred: (() => Sigmoid[]) | undefined;

  for (let start = 0; start < pairs.length; start += PAIRS_PER_BATCH) {
    withArena((arena) => {
      const batch = pairs.slice(start, start + PAIRS_PER_BATCH);
      const duals = batch.map(([first, second]) =>
        dualOf(arena, problem, rowsOfClass[first], rowsOfClass[second]),
      );
      const onTurn = (steps: number) =>
        pairs.length > 1
          ? reportProgress(fitOptions, { completed: start, total: pairs.length })
          : reportProgress(fitOptions, { completed: steps, total: duals[0].maxIterations });
      solveDuals(setting, duals, onTurn);
      for (const [index, dual] of duals.entries()) {
        keepCoefficients(problem, dual, batch[index], coefficients);
        outcomes.push(outcomeOf(dual, (variable) => signOf(dual.upper.view, variable)));
      }
      if (!options.probability) return;
      const solved = { duals: duals.map((dual) => dual.copyOut()), classCount, weights };
      if (waits) deferred = deferSigmoids(solved, setting);
      else fitted.push(...fitSigmoids(solved, setting, () => onTurn(duals[0].iterations)));
    });
  }
  return { coefficients, outcomes, sigmoids: deferred ?? settled(fitted) };
}

/**
 * The class with the most votes wins, or the first of several. Probabilities are coupled as by Price,
 * Knerr, Personnaz and Dreyfus (1995): 1 / pᵢ = Σⱼ pⱼ / pᵢ, with each ratio from the machine of its pair.
 * A class that would then be likelier than the winner is held just below it.
 */
export function pairwiseElection(classes: readonly Label[], sigmoids: () => readonly Sigmoid[]): Election {
  const classCount = classes.length;
  const sign = firstSign(classCount);
  const votes = new Int32Array(classCount);
  const inverses = new Float64Array(classCount);

  function winner(decisions: Float64Array, start: number): number {
    if (classCount === 2) return +(decisions[start] > 0);
    votes.fill(0);
    let best = 0;
    for (let first = 0, pair = start; first < classCount; first++) {
      for (let second = first + 1; second < classCount; second++) {
        const wins = +(decisions[pair++] > 0);
        votes[first] += wins;
        votes[second] += 1 - wins;
      }
      if (votes[first] > votes[best]) best = first;
    }
    return best;
  }

  return {
    valuesPerRow: machineCount(classCount),
    winner,
    calibrate() {
      if (sigmoids().length === 0) throw new Error("svc: this model was fitted with probability: false.");
    },
    writeProbabilities(decisions, start, into, offset) {
      const ofPair = sigmoids();
      inverses.fill(1);
      for (let first = 0, pair = 0; first < classCount; first++) {
        for (let second = first + 1; second < classCount; second++, pair++) {
          const logOdds = sign * logOddsOf(ofPair[pair], decisions[start + pair]);
          const odds = Math.exp(Math.max(-MAX_LOG_ODDS, Math.min(MAX_LOG_ODDS, logOdds)));
          inverses[first] += 1 / odds;
          inverses[second] += odds;
        }
      }
      const best = winner(decisions, start);
      for (let code = 0; code < classCount; code++) into[offset + code] = inverses[best] / inverses[code];
      normaliseOdds(into, offset, classCount, best);
    },
    columns: () =>
      classSchema(pairsOf(classCount).map(([first, second]) => `${classes[first]}/${classes[second]}`)),
  };
}
