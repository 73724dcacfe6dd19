import type { Features, FitOptions } from "@ml/core";
import {
  checkFitOptions,
  countOf,
  type Design,
  defineLearner,
  type FitWithoutTarget,
  type LearnerFactory,
  readDesign,
  sum,
  withArena,
} from "@ml/core/authoring";
import { origin } from "../origin.js";
import { createModel, type KMeansModel, load } from "./model.js";
import { checkOptions, FORMAT, type KMeansOptions, kMeansRules, startCount } from "./options.js";
import { type FramedProblem, loadProblem } from "./problem.js";
import { type Solution, solve } from "./solve.js";

function warningsOf(
  { weights }: FramedProblem,
  { labels, within, converged, iterations }: Solution,
): string[] {
  const isUsed = new Uint8Array(within.length);
  for (let row = 0; row < labels.length; row++) if (!weights || weights[row] > 0) isUsed[labels[row]] = 1;
  const usedCount = isUsed.reduce((count, used) => count + used, 0);
  const empty = `${within.length - usedCount} of the ${within.length} clusters ${within.length - usedCount > 1 ? "are" : "is"} empty`;
  const cause = sum(within) === 0 ? `X has only ${countOf(usedCount, "distinct row")}, so ` : "";
  return [
    ...(converged ? [] : [`It did not converge in ${countOf(iterations, "iteration")}. Raise maxIter.`]),
    ...(usedCount < within.length ? [`${cause}${empty}. Lower nClusters.`] : []),
  ];
}

export function modelOf(design: Design, problem: FramedProblem, solution: Solution): KMeansModel {
  const { centers, labels, within, total, iterations, converged } = solution;
  return createModel({
    design,
    centers: { frame: problem.frame, cells: centers },
    labels,
    within: within.map(problem.restore),
    total: problem.restore(total),
    iterations,
    converged,
    warnings: warningsOf(problem, solution),
  });
}

function fit(options: KMeansOptions, X: Features, fitOptions: FitOptions = {}): KMeansModel {
  checkFitOptions(FORMAT.type, fitOptions);
  const rows = readDesign(FORMAT.type, X);
  return withArena((arena) => {
    const problem = loadProblem(arena, rows, options, fitOptions);
    const starts = startCount(options, rows.rowCount, rows.design.width);
    return modelOf(rows.design, problem, solve(problem, options, starts, fitOptions));
  });
}

/** Finds k centres that make Σ weight × |row − nearest centre|² small. */
export const kMeans: LearnerFactory<
  "clustering",
  KMeansOptions,
  FitWithoutTarget<KMeansModel>,
  KMeansModel
> = /* @__PURE__ */ defineLearner({
  ...FORMAT,
  origin,
  task: "clustering",
  rules: /* @__PURE__ */ kMeansRules(),
  checkOptions,
  fitWith: (options) => fit.bind(undefined, options),
  load,
});
