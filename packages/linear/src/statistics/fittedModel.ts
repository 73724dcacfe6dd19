// What a fit knows. `lm` and `glm` are the same thing inside: least squares is the Gaussian family.
import type { Label } from "@ml/core";
import type { FormulaDesign } from "../formula/design.js";
import type { LeastSquaresFit } from "../solvers/leastSquares.js";
import type { Family } from "./families.js";
import type { Outcome } from "./irls.js";
import type { Point } from "./point.js";
import type { Sample } from "./sample.js";

/** What a summary needs to know of the rows. Null stands for a value that is infinite or undefined. */
export interface FitStatistics {
  /** The rows of positive weight. */
  readonly observations: number;
  /** The rows left out for a missing cell. */
  readonly omittedRows: number;
  readonly isWeighted: boolean;
  /** The deviances, χ², and the solution's effects are counted in this unit of the response, or its square. */
  readonly unit: number;
  readonly deviance: number;
  readonly nullDeviance: number | null;
  /** Σ w (y − μ)² / V(μ). */
  readonly pearsonChiSquared: number;
  readonly logLikelihood: number | null;
  readonly residualQuantiles: readonly number[];
  readonly iterations: number;
  readonly outcome: Outcome;
}

export interface TrainingRows {
  readonly sample: Sample;
  readonly point: Point;
  /** Each row's place in the caller's data. */
  readonly rows: Int32Array;
}

export interface FittedModel {
  readonly type: string;
  readonly formula: string;
  readonly design: FormulaDesign;
  readonly family: Family;
  /** Failure and success, if the response was a category. */
  readonly classes: readonly Label[] | null;
  /** The least-squares problem at the final weights. */
  readonly solution: LeastSquaresFit;
  readonly statistics: FitStatistics;
  readonly warnings: readonly string[];
  /** A saved model has none. */
  readonly training?: TrainingRows;
}

export const finiteOrNull = (value: number): number | null => (Number.isFinite(value) ? value : null);

export const residualDf = ({ statistics, solution }: FittedModel): number =>
  statistics.observations - solution.rank;

/** A deviance or a dispersion as users see it. */
export const reported = ({ statistics: { unit } }: FittedModel, square: number): number =>
  square * unit * unit;

/** The root of the dispersion, on the scale of the response. */
export const sigmaOf = (model: FittedModel): number => Math.sqrt(dispersionOf(model)) * model.statistics.unit;

/** NaN if it must be estimated and no degree of freedom is left. */
export function dispersionOf(model: FittedModel): number {
  if (!model.family.hasDispersion) return 1;
  return residualDf(model) > 0 ? model.statistics.pearsonChiSquared / residualDf(model) : Number.NaN;
}

/** The degrees of freedom of a coefficient's t statistic. It is normal where the dispersion is known. */
export const testDf = (model: FittedModel): number =>
  model.family.hasDispersion ? residualDf(model) : Infinity;

export function trainingOf({ training }: FittedModel, purpose: string): TrainingRows {
  if (training) return training;
  throw new Error(
    `${purpose} needs the training rows, which a saved model does not keep. Fit the model again.`,
  );
}

export const aliasedNames = ({ design, solution }: Pick<FittedModel, "design" | "solution">): string[] =>
  solution.aliased.map((column) => design.columns[column].name);
