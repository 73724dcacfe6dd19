// From a sample to a fitted model.
import { moments } from "@ml/core/authoring";
import type { FormulaDesign } from "../formula/design.js";
import { FormulaError } from "../formula/formulaError.js";
import type { LeastSquaresFit } from "../solvers/leastSquares.js";
import { isLeastSquares } from "./families.js";
import { type FittedModel, finiteOrNull } from "./fittedModel.js";
import { type Control, maximiseLikelihood, type Optimum, regress } from "./irls.js";
import { likelihoodOf } from "./likelihood.js";
import { linearPredictor } from "./linearPredictor.js";
import { linearise, pointAt } from "./point.js";
import { fiveNumbers, residualsOf } from "./residuals.js";
import { observationCount, type Sample } from "./sample.js";
import { regressInUnit } from "./unit.js";
import { warningsFor } from "./warnings.js";

/** A sample, with what the model is to remember of where it came from. */
export interface Problem {
  readonly type: string;
  readonly formula: string;
  readonly design: FormulaDesign;
  readonly sample: Sample;
  readonly rows: Int32Array;
  readonly omittedRows: number;
}

interface Solved {
  readonly solution: LeastSquaresFit;
  readonly optimum: Optimum;
  readonly nullDeviance: number;
  readonly pearsonChiSquared: number;
}

const sumOfSquares = (values: Float64Array) => values.reduce((total, value) => total + value * value, 0);

function solveLinear(sample: Sample): Solved {
  const solution = regressInUnit(sample);
  const { rank, residualSumOfSquares: deviance } = solution;
  const eta = linearPredictor(solution, sample);
  return {
    solution,
    optimum: { eta, means: eta, deviance, rank, iterations: 1, outcome: "converged" },
    nullDeviance: deviance + sumOfSquares(solution.effects),
    pearsonChiSquared: deviance,
  };
}

/** The deviance of the intercept and the offset alone. */
function nullDevianceOf(sample: Sample): number {
  const { family, y, weights, offset, intercept } = sample;
  if (intercept && offset)
    return maximiseLikelihood({ ...sample, matrix: sample.matrix.with([]) })?.deviance ?? Infinity;
  const level = intercept ? family.link(moments(y, weights).mean) : 0;
  return pointAt(offset ?? new Float64Array(y.length).fill(level), sample).deviance;
}

function cannotStart({ sample: { family, y, weights }, design }: Problem): Error {
  const { mean, deviation } = moments(y, weights);
  const problem =
    deviation === 0 && !Number.isFinite(family.link(mean))
      ? `The response is ${mean} in every row, so no finite coefficients fit it.`
      : `With the ${family.linkName} link, no start was found that gives every row a possible mean. Try another link.`;
  return new FormulaError(problem, design.response.place);
}

function solveGeneralised(problem: Problem, control: Control): Solved {
  const { sample } = problem;
  if (sample.unit !== 1) {
    throw new RangeError(
      `${problem.type}: the response is near ${sample.unit.toPrecision(1)}, and with this family and link it must be between 1e-100 and 1e100. Rescale it.`,
    );
  }
  const optimum = maximiseLikelihood(sample, control);
  if (!optimum) throw cannotStart(problem);
  // η is a combination of the columns, so regressing it on them reads off the coefficients.
  const solution = regress(sample, optimum.eta, linearise(optimum, sample).weights, false);
  const pearsonChiSquared = sumOfSquares(residualsOf(sample, optimum, "pearson"));
  return { solution, optimum, nullDeviance: nullDevianceOf(sample), pearsonChiSquared };
}

export function fitModel(problem: Problem, control: Control = {}): FittedModel {
  const { type, formula, design, sample, rows, omittedRows } = problem;
  const { family } = sample;
  const solved = isLeastSquares(family) ? solveLinear(sample) : solveGeneralised(problem, control);
  const { solution, optimum, nullDeviance, pearsonChiSquared } = solved;
  const { deviance, iterations, outcome } = optimum;
  if (![deviance, pearsonChiSquared, solution.intercept, ...solution.coefficients].every(Number.isFinite)) {
    throw new RangeError(`${type}: the numbers overflow. Rescale the largest or the smallest columns.`);
  }
  const statistics = {
    observations: observationCount(sample),
    omittedRows,
    isWeighted: sample.weights !== undefined,
    unit: sample.unit,
    deviance,
    nullDeviance: finiteOrNull(nullDeviance),
    pearsonChiSquared,
    logLikelihood: finiteOrNull(likelihoodOf(sample)(deviance)),
    residualQuantiles: fiveNumbers(residualsOf(sample, optimum, "deviance")),
    iterations,
    outcome,
  };
  const training = { sample, point: optimum, rows };
  const model = {
    type,
    formula,
    design,
    family,
    classes: sample.classes ?? null,
    solution,
    statistics,
    training,
    warnings: [],
  };
  return { ...model, warnings: warningsFor(model) };
}
