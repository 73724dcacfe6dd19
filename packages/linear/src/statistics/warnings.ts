// What a user should know of a fit. Each check gives a sentence, or nothing.
import { countOf, extent, listValues } from "@ml/core/authoring";
import { aliasedNames, type FittedModel, residualDf } from "./fittedModel.js";

type Check = (model: Required<FittedModel>) => string | undefined;

/** A residual sum of squares below this share of the total is rounding. */
const PERFECT_FIT = 1e-28;
const NEAR_EDGE = 1e-7;

const aliasing: Check = (model) => {
  const aliased = aliasedNames(model);
  if (aliased.length === 0) return undefined;
  return `Aliased, so without an estimate: ${listValues(aliased)}. Each is a combination of the terms before it.`;
};

const convergence: Check = ({ statistics: { outcome, iterations } }) => {
  if (outcome === "converged") return undefined;
  if (outcome === "stalled") {
    return `The fit did not converge in ${countOf(iterations, "iteration")}. Try another link, or raise maxIter.`;
  }
  return (
    "Separation: the terms predict some rows perfectly, so the likelihood has no maximum. Some coefficients " +
    "are on their way to infinity, and their estimates, errors and p-values mean nothing."
  );
};

/** A link such as the identity reaches a count of 0 at a finite η. The maximum may then lie on that boundary. */
const boundary: Check = ({ family, training: { sample, point } }) => {
  if (family.hasDispersion) return undefined;
  const edges = [0, 1].filter((y) => family.variance(y) === 0 && Number.isFinite(family.link(y)));
  if (edges.length === 0) return undefined;
  const reach = NEAR_EDGE * extent(point.means).max;
  if (!sample.y.some((y, row) => edges.includes(y) && Math.abs(point.means[row] - y) < reach))
    return undefined;
  return `A fitted mean is at the edge of what the ${family.linkName} link allows, so the errors and p-values do not hold.`;
};

const exactness: Check = (model) => {
  const { deviance, nullDeviance } = model.statistics;
  if (!model.family.hasDispersion) return undefined;
  if (residualDf(model) === 0)
    return "There are as many coefficients as rows, so there are no standard errors.";
  if (deviance > PERFECT_FIT * (nullDeviance ?? 0)) return undefined;
  return "The fit is perfect up to rounding, so its standard errors and p-values mean nothing.";
};

const wholeCounts: Check = ({ family, training }) => {
  if (family.hasDispersion) return undefined;
  const { y, trials, weights } = training.sample;
  const isWhole = (value: number, row: number) => {
    const isShare = family.name === "binomial" && value < 1;
    const count = isShare ? value * (trials?.[row] ?? weights?.[row] ?? 1) : value;
    return Math.abs(count - Math.round(count)) < 1e-3;
  };
  if (y.every(isWhole)) return undefined;
  return `The ${family.name} family is for counts, and some are not whole numbers. The errors and the AIC assume that they are.`;
};

export function warningsFor(model: Required<FittedModel>): string[] {
  return [aliasing, convergence, boundary, exactness, wholeCounts].flatMap((check) => check(model) ?? []);
}
