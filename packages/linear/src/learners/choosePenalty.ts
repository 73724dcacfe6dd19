// What `alpha: "cv"` does.
import type { FitOptions } from "@ml/core";
import { type AlphaScore, scoreAlphas } from "../solvers/crossValidation.js";
import { fitPath, type PenalizedFit, type PenaltyKind } from "../solvers/penalized.js";
import type { RegressionProblem } from "../solvers/rows.js";
import type { RidgeOptions, StoppingOptions } from "./options.js";
import { alphasOf } from "./path.js";

type Settings = PenaltyKind & StoppingOptions & RidgeOptions;

/** Columns whose spreads differ by more than this are in unlike units. */
const UNLIKE_SPREADS = 1e-2;

export interface Chosen {
  readonly fit: PenalizedFit & { readonly alpha: number };
  readonly scores: AlphaScore[];
  readonly warnings: string[];
}

function chooseOnPath(
  problem: RegressionProblem,
  settings: Settings,
  { onProgress, signal }: FitOptions,
): Chosen {
  const stopping = { ...settings, onStep: () => signal?.throwIfAborted() };
  const roughly = { ...problem, isOnlyScored: true };
  const path = fitPath(roughly, settings, alphasOf(settings), stopping);
  const alphas = path.map(({ alpha }) => alpha);
  function onFold(completed: number): void {
    onProgress?.({ completed, total: settings.folds });
    signal?.throwIfAborted();
  }
  const { scores, converged } = scoreAlphas(problem, settings, alphas, { ...stopping, onFold });
  if (!scores.every((score) => Number.isFinite(score.meanSquaredError)))
    throw new RangeError("The squared errors overflow. Rescale y.");
  const best = scores.reduce(
    (least, score, step) => (score.meanSquaredError < scores[least].meanSquaredError ? step : least),
    0,
  );
  const warnings = converged ? [] : ["The solver did not converge in every fold. Raise maxIter or tol."];
  // An error that is still falling fast says that the range was too short.
  const fall = best > 0 ? scores[best - 1].meanSquaredError - scores[best].meanSquaredError : 0;
  if (best === scores.length - 1 && alphas[best] > 0 && fall > 1e-3 * scores[best].meanSquaredError) {
    warnings.push(
      "The least penalty tried was the best, and the error was still falling. Lower eps or alphas, or standardise the columns.",
    );
  }
  // Only ridge regression gives up digits on the way.
  const fit = settings.l1Ratio === 0 ? fitPath(problem, settings, [alphas[best]], stopping)[0] : path[best];
  return { fit, scores, warnings };
}

const bestScore = ({ scores }: Chosen) =>
  scores.reduce((best, score) => (score.meanSquaredError < best.meanSquaredError ? score : best));

/**
 * The widest column sets the lasso's range of penalties. Beside a timestamp, even the least of them would keep
 * every ordinary column at 0, so then a range is also tried that reaches as much further down.
 */
export function chooseByCrossValidation(
  problem: RegressionProblem,
  settings: Settings,
  fitOptions: FitOptions,
): Chosen {
  const usual = chooseOnPath(problem, settings, fitOptions);
  const { spreadRatio = 1 } = usual.fit;
  if (Array.isArray(settings.alphas) || !(spreadRatio > 0 && spreadRatio < UNLIKE_SPREADS)) return usual;
  const eps = settings.eps * spreadRatio;
  const longer = chooseOnPath(problem, { ...settings, eps }, { signal: fitOptions.signal });
  const { meanSquaredError, standardError } = bestScore(usual);
  return bestScore(longer).meanSquaredError < meanSquaredError - standardError ? longer : usual;
}
