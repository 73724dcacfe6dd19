import type { Features, FitOptions, NumericTarget } from "@ml/core";
import { checkOptionNames, type Rules, readNumbers, resolveOptions } from "@ml/core/authoring";
import { interceptOf } from "../solvers/leastSquares.js";
import { fitPath, type Grid, type PenaltyKind } from "../solvers/penalized.js";
import { featureNamesOf, readColumns } from "./linearModel.js";
import {
  type ElasticNetPathOptions,
  type GridOptions,
  type LassoPathOptions,
  mixRules,
  pathRules,
  type RidgePathOptions,
  stoppingRules,
} from "./options.js";

/** The fit at one penalty. */
export interface PathStep {
  readonly alpha: number;
  /** How many coefficients are not 0. */
  readonly nonzero: number;
  readonly intercept: number;
  /** In the order of the path's `featureNames`. */
  readonly coefficients: number[];
  readonly converged: boolean;
  readonly dualityGap: number;
}

export interface Path {
  readonly featureNames: string[];
  /** From the greatest penalty to the least. */
  readonly steps: PathStep[];
}

type Weighted<Options> = Partial<Options> & Pick<FitOptions, "weights">;

export const RIDGE: PenaltyKind = { l1Ratio: 0, isPerRow: false };
export const LASSO: PenaltyKind = { l1Ratio: 1, isPerRow: true };
/** Ridge regression is solved directly. */
export const NO_STOPPING = { tol: 0, maxIter: 0 };

export function alphasOf({ alphas, eps }: GridOptions): readonly number[] | Grid {
  return typeof alphas === "number" ? { count: alphas, eps } : alphas.toSorted((a, b) => b - a);
}

/** Weights are checked against the rows later, and need no frozen copy. */
function resolve<Options>(name: string, rules: Rules<Options>, given: Weighted<Options>) {
  checkOptionNames(name, [...Object.keys(rules), "weights"], given);
  const { weights, ...options } = given;
  return { ...resolveOptions(name, rules, options), weights };
}

function pathOf(
  name: string,
  X: Features,
  y: NumericTarget,
  options: LassoPathOptions & PenaltyKind & { weights: NumericTarget | undefined },
): Path {
  const columns = readColumns(name, X, {
    intercept: options.fitIntercept,
    isPenalized: true,
    weights: options.weights,
  });
  const problem = { ...columns, targets: readNumbers(y, "y", columns.rows.rowCount) };
  const steps = fitPath(problem, options, alphasOf(options), options).map((fit) => ({
    alpha: fit.alpha,
    nonzero: fit.coefficients.reduce((count, value) => count + Number(value !== 0), 0),
    intercept: interceptOf(fit),
    coefficients: Array.from(fit.coefficients),
    converged: fit.converged,
    dualityGap: fit.dualityGap,
  }));
  return { featureNames: featureNamesOf(columns.rows.design), steps };
}

/** The coefficients of `ridge` at many penalties, for little more than the cost of one. */
export function ridgePath(X: Features, y: NumericTarget, options: Weighted<RidgePathOptions> = {}): Path {
  return pathOf("ridgePath", X, y, {
    ...RIDGE,
    ...NO_STOPPING,
    ...resolve("ridgePath", pathRules(), options),
  });
}

/** The coefficients of `lasso` at many penalties, each found from the one before. */
export function lassoPath(X: Features, y: NumericTarget, options: Weighted<LassoPathOptions> = {}): Path {
  const rules = { ...pathRules(), ...stoppingRules() };
  return pathOf("lassoPath", X, y, { ...LASSO, ...resolve<LassoPathOptions>("lassoPath", rules, options) });
}

/** The coefficients of `elasticNet` at many penalties, each found from the one before. */
export function elasticNetPath(
  X: Features,
  y: NumericTarget,
  options: Weighted<ElasticNetPathOptions> = {},
): Path {
  const rules = { ...pathRules(), ...stoppingRules(), ...mixRules() };
  return pathOf("elasticNetPath", X, y, {
    ...LASSO,
    ...resolve<ElasticNetPathOptions>("elasticNetPath", rules, options),
  });
}
