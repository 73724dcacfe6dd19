import { seededRandom } from "@ml/core";
import { countOf, gather, moments, selectRows } from "@ml/core/authoring";
import { joinMoments, meanSquaredError } from "./foldMoments.js";
import { isInRange, type Moments, momentsOf } from "./normalEquations.js";
import { fitPath, type PenaltyKind } from "./penalized.js";
import { Predictor } from "./predictor.js";
import { indexesWhere, type RegressionProblem } from "./rows.js";
import type { Stopping } from "./smoothLoss.js";

export interface Folds {
  readonly folds: number;
  readonly shuffle: boolean;
  readonly seed: number;
}

/** How well one penalty predicted held-out rows. */
export interface AlphaScore {
  readonly alpha: number;
  /** The mean of the folds' mean squared errors. */
  readonly meanSquaredError: number;
  readonly standardError: number;
}

const SCORED_ROWS = 2048;

function subproblem(problem: RegressionProblem, chosen: Int32Array): RegressionProblem {
  const { rows, width, targets, weights } = problem;
  return {
    ...problem,
    rows: selectRows(rows, width, chosen),
    targets: gather(targets, chosen),
    weights: weights && gather(weights, chosen),
  };
}

/** Each row's fold, or -1 if it has no weight. Where the rows do not divide evenly, the first folds get one more. */
function assignFolds({ rows, weights }: RegressionProblem, { folds, shuffle, seed }: Folds): Int32Array {
  const usable = indexesWhere(rows.rowCount, (row) => weights?.[row] !== 0);
  if (usable.length < folds)
    throw new RangeError(`Cannot make ${folds} folds of ${countOf(usable.length, "row")}.`);
  const order = shuffle ? seededRandom(seed).shuffle(usable) : usable;
  const foldOf = new Int32Array(rows.rowCount).fill(-1);
  for (let fold = 0, start = 0; fold < folds; fold++) {
    const end = start + Math.ceil((order.length - start) / (folds - fold));
    for (; start < end; start++) foldOf[order[start]] = fold;
  }
  return foldOf;
}

/** Gives undefined unless each fold's moments are smaller than its rows, and in range. */
function momentsOfFolds(problem: RegressionProblem, heldOut: readonly Int32Array[]): Moments[] | undefined {
  if (heldOut.some((rows) => rows.length <= problem.width)) return undefined;
  const all = heldOut.map((rows) => momentsOf(subproblem(problem, rows)));
  return all.every(isInRange) ? all : undefined;
}

/** The mean squared error of each of the predictor's lines on some of the rows. */
function heldOutErrors(problem: RegressionProblem, heldOut: Int32Array, predictor: Predictor): Float64Array {
  const errors = new Float64Array(predictor.lines.length);
  let totalWeight = 0;
  for (let start = 0; start < heldOut.length; start += SCORED_ROWS) {
    const { rows, targets, weights } = subproblem(problem, heldOut.subarray(start, start + SCORED_ROWS));
    const predicted = predictor.predict(rows);
    for (let row = 0, at = 0; row < targets.length; row++) {
      const weight = weights ? weights[row] : 1;
      for (let line = 0; line < errors.length; line++)
        errors[line] += weight * (predicted[at++] - targets[row]) ** 2;
      totalWeight += weight;
    }
  }
  return errors.map((error) => error / totalWeight);
}

/** Fits the whole path once for each fold, and scores it on the rows that the fold left out. */
export function scoreAlphas(
  problem: RegressionProblem,
  kind: PenaltyKind,
  alphas: readonly number[],
  options: Folds & Stopping & { readonly onFold: (done: number) => void },
): { scores: AlphaScore[]; converged: boolean } {
  const { folds } = options;
  const foldOf = assignFolds(problem, options);
  const rowsWhere = (test: (fold: number) => boolean) =>
    indexesWhere(foldOf.length, (row) => test(foldOf[row]));
  const heldOut = Array.from({ length: folds }, (_, fold) => rowsWhere((own) => own === fold));
  const foldMoments = momentsOfFolds(problem, heldOut);
  let converged = true;
  const errorsByFold = heldOut.map((rows, fold) => {
    const training = {
      ...subproblem(
        problem,
        rowsWhere((own) => own !== fold),
      ),
      isOnlyScored: true,
      moments: foldMoments?.toSpliced(fold, 1).reduce(joinMoments),
    };
    const path = fitPath(training, kind, alphas, options);
    converged &&= path.every((fit) => fit.converged);
    options.onFold(fold + 1);
    return foldMoments
      ? path.map((fit) => meanSquaredError(foldMoments[fold], fit))
      : heldOutErrors(problem, rows, new Predictor(path));
  });
  const scores = alphas.map((alpha, step) => {
    const errors = Float64Array.from(errorsByFold, (ofFold) => ofFold[step]);
    const { mean, deviation } = moments(errors);
    return { alpha, meanSquaredError: mean, standardError: deviation / Math.sqrt(folds - 1) };
  });
  return { scores, converged };
}
