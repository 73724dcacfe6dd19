import type { Features, FitOptions } from "@ml/core";
import {
  checkFitOptions,
  countOf,
  type DesignRows,
  defineLearner,
  type FitTransformer,
  type LearnerFactory,
  listValues,
  readDesign,
  readWeights,
  sum,
} from "@ml/core/authoring";
import { loadAnalysis } from "./analysis.js";
import { createModel, type PcaModel } from "./model.js";
import { FORMAT, isShare, type PcaOptions, pcaRules } from "./options.js";
import { origin } from "./origin.js";
import { mostComponents, type Solution } from "./solvers/problem.js";
import { requireSolverMemory, solve } from "./solvers/solve.js";

/** Entries that differ by less than this are tied, so that rounding does not choose a component's sign. */
const TIE = 1e-6;
/** An eigenvalue whose component is not kept is listed if it is this many times its error, and so has six digits. */
const LEAST_LISTED = 1e6;

function requireEnoughData(rows: DesignRows, { nComponents }: PcaOptions): void {
  if (rows.rowCount < 2)
    throw new RangeError(`${FORMAT.type}: X has 1 row, and a variance needs at least 2.`);
  if (nComponents === null || nComponents <= mostComponents(rows)) return;
  throw new RangeError(
    `${FORMAT.type}: nComponents is ${nComponents}, but ${countOf(rows.rowCount, "row")} and ` +
      `${countOf(rows.design.width, "column")} have at most ${countOf(mostComponents(rows), "component")}.`,
  );
}

/** Makes the largest entry of each vector positive, or the first of those tied for it. */
function fixSigns(vectors: Float64Array, width: number): Float64Array {
  for (let start = 0; start < vectors.length; start += width) {
    let leading = 0;
    for (let place = start; place < start + width; place++) {
      if (Math.abs(vectors[place]) > Math.abs(leading) + TIE) leading = vectors[place];
    }
    // Adding 0 turns -0 into 0.
    for (let place = start; place < start + width; place++)
      vectors[place] = Math.sign(leading) * vectors[place] + 0;
  }
  return vectors;
}

/** n − 1, where a weight counts as so many rows. Weights that average less than 1 are taken to average 1. */
function sampleDivisor(totalWeight: number, weights: Float64Array | undefined): number {
  const countingRows = weights?.reduce((count, weight) => count + Number(weight > 0), 0) ?? totalWeight;
  return totalWeight - Math.min(1, totalWeight / countingRows);
}

function warningsAbout(
  { columns, converged }: Solution,
  { design }: DesignRows,
  options: PcaOptions,
): string[] {
  const warnings: string[] = [];
  const constant = design.outputSchema.columns.filter((_, column) => columns.variances[column] === 0);
  if (options.scale && constant.length > 0) {
    warnings.push(`Constant, and so not scaled: ${listValues(constant.map(({ name }) => name))}.`);
  }
  if (!converged) {
    warnings.push(
      `The randomized solver did not reach a tol of ${options.tol} for every component within ` +
        `${countOf(options.maxIter, "step")}. Raise maxIter, or leave svdSolver at "auto".`,
    );
  }
  return warnings;
}

function fit(options: PcaOptions, X: Features, fitOptions: FitOptions = {}): PcaModel {
  checkFitOptions(FORMAT.type, fitOptions);
  const rows = readDesign(FORMAT.type, X);
  const { design, rowCount } = rows;
  requireEnoughData(rows, options);
  requireSolverMemory(rows, options);
  const weights = readWeights(fitOptions.weights, rowCount);
  const totalWeight = weights ? sum(weights) : rowCount;
  function report(completed: number, total: number): void {
    fitOptions.onProgress?.({ completed, total });
    fitOptions.signal?.throwIfAborted();
  }

  const solution = solve({ rows, weights, totalWeight, options, report });
  const { columns, values, vectors, valueError = 1e-16 * values[0] } = solution;
  const count = vectors.length / design.width;
  return createModel({
    design,
    columns,
    eigenvalues: values.filter((value, place) => place < count || value > LEAST_LISTED * valueError),
    axes: fixSigns(vectors, design.width),
    rowCount,
    totalWeight,
    degreesOfFreedom: options.scale ? totalWeight : sampleDivisor(totalWeight, weights),
    scale: options.scale,
    whiten: options.whiten,
    solver: solution.solver,
    warnings: warningsAbout(solution, rows, options),
  });
}

/** Principal component analysis: the orthogonal directions along which the rows vary most. */
export const pca: LearnerFactory<
  "transform",
  PcaOptions,
  FitTransformer<PcaModel>,
  PcaModel
> = /* @__PURE__ */ defineLearner({
  ...FORMAT,
  origin,
  task: "transform",
  rules: /* @__PURE__ */ pcaRules(),
  checkOptions({ nComponents, svdSolver }) {
    if (svdSolver === "randomized" && isShare(nComponents)) {
      throw new TypeError(
        `${FORMAT.type}: the svdSolver "randomized" needs a count for nComponents, not a share.`,
      );
    }
  },
  fitWith: (options) => fit.bind(undefined, options),
  load: (saved) => createModel(loadAnalysis(saved)),
});
