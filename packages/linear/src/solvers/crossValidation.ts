import { seededRandom } from "@ml/core";
import { countOf, gather, indexes, moments, selectRows } from "@ml/core/authoring";
import { fitPath, type PenaltyKind } from "./penalized.js";
import { Predictor } from "./predictor.js";
import type { RegressionProblem } from "./rows.js";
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
  const usable = indexes(rows.rowCount).filter((row) => weights?.[row] !== 0);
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
  const all = indexes(foldOf.length);
  let converged = true;
  const errorsByFold = Array.from({ length: folds }, (_, fold) => {
    const path = fitPath(
      subproblem(
        problem,
        all.filter((row) => foldOf[row] !== fold),
      ),
      kind,
      alphas,
      options,
    );
    converged &&= path.every((fit) => fit.converged);
    const errors = heldOutErrors(
      problem,
      all.filter((row) => foldOf[row] === fold),
      new Predictor(path),
    );
    options.onFold(fold + 1);
    return errors;
  });
  const scores = alphas.map((alpha, step) => {
    const errors = Float64Array.from(errorsByFold, (ofFold) => ofFold[step]);
    const { mean, deviation } = moments(errors);
    return { alpha, meanSquaredError: mean, standardError: deviation / Math.sqrt(folds - 1) };
  });
  return { scores, converged };
}
