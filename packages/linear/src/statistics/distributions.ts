// Upper tails are computed as such. One minus a distribution function would give 0 below 1e-16.

import { LINKS, normalCdf } from "./links.js";
import { lazy } from "./stdlib/lazy.js";
import special from "./stdlib/special.cjs";

const incompleteBeta = /* @__PURE__ */ lazy(special, "incompleteBeta");
const incompleteGamma = /* @__PURE__ */ lazy(special, "incompleteGamma");
const studentQuantile = /* @__PURE__ */ lazy(special, "studentQuantile");
export const logGamma: (x: number) => number = /* @__PURE__ */ lazy(special, "logGamma");

const REGULARISED = true;

/** P(χ² > statistic). */
export function chiSquaredTail(statistic: number, df: number): number {
  if (Number.isNaN(statistic) || df < 1) return Number.NaN;
  return statistic === Infinity ? 0 : incompleteGamma(Math.max(0, statistic) / 2, df / 2, REGULARISED, true);
}

/** P(F > statistic) = I(x; denominatorDf / 2, df / 2), from whichever of x and 1 − x is small and so exact. */
export function fTail(statistic: number, df: number, denominatorDf: number): number {
  if (Number.isNaN(statistic) || df < 1 || denominatorDf < 1) return Number.NaN;
  const ratio = (Math.max(0, statistic) * df) / denominatorDf;
  return ratio > 1
    ? incompleteBeta(1 / (1 + ratio), denominatorDf / 2, df / 2, REGULARISED, false)
    : incompleteBeta(ratio / (1 + ratio), df / 2, denominatorDf / 2, REGULARISED, true);
}

/** P(|t| > |statistic|). With infinite degrees of freedom, t is normal. */
export function twoSidedTail(statistic: number, df: number): number {
  return df === Infinity ? 2 * normalCdf(-Math.abs(statistic), 0, 1) : fTail(statistic ** 2, 1, df);
}

/** The c for which P(|t| ≤ c) = level. */
export function criticalValue(level: number, df: number): number {
  const tail = (1 - level) / 2;
  return -(df === Infinity ? LINKS.probit.link(tail) : studentQuantile(tail, df));
}
