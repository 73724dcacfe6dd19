// A link g ties the mean μ of the response to the linear predictor: η = g(μ).
import { lazy } from "./stdlib/lazy.js";
import normal from "./stdlib/normal.cjs";

/** The function that takes a `glm`'s mean to its linear predictor. */
export type LinkName = "identity" | "log" | "inverse" | "sqrt" | "logit" | "probit" | "cloglog" | "cauchit";

export interface Link {
  link(mean: number): number;
  /** NaN for an η that no mean has. */
  mean(eta: number): number;
  /** dμ/dη, given both. */
  slope(eta: number, mean: number): number;
}

export const normalCdf: (x: number, mean: number, deviation: number) => number = /* @__PURE__ */ lazy(
  normal,
  "cdf",
);
const normalQuantile = /* @__PURE__ */ lazy(normal, "quantile");

/** Keeps a probability off 0 and 1, as R does, so that every row has a variance and a finite deviance. */
const inside = (probability: number) => Math.min(1 - Number.EPSILON, Math.max(Number.EPSILON, probability));
const notFlat = (slope: number) => Math.max(Number.EPSILON, slope);

export const LINKS: Readonly<Record<LinkName, Link>> = {
  identity: { link: (mean) => mean, mean: (eta) => eta, slope: () => 1 },
  log: {
    link: (mean) => Math.log(mean),
    mean: (eta) => Math.max(1e-150, Math.exp(eta)),
    slope: (_, mean) => mean,
  },
  inverse: { link: (mean) => 1 / mean, mean: (eta) => 1 / eta, slope: (_, mean) => -mean * mean },
  sqrt: {
    link: (mean) => Math.sqrt(mean),
    mean: (eta) => (eta < 0 ? Number.NaN : eta * eta),
    slope: (eta) => 2 * eta,
  },
  logit: {
    link: (mean) => Math.log(mean / (1 - mean)),
    mean: (eta) => inside(1 / (1 + Math.exp(-eta))),
    slope: (_, mean) => mean * (1 - mean),
  },
  probit: {
    link: (mean) => normalQuantile(mean, 0, 1),
    mean: (eta) => inside(normalCdf(eta, 0, 1)),
    slope: (eta) => notFlat(Math.exp(-(eta * eta) / 2) / Math.sqrt(2 * Math.PI)),
  },
  cloglog: {
    link: (mean) => Math.log(-Math.log1p(-mean)),
    mean: (eta) => inside(-Math.expm1(-Math.exp(eta))),
    slope: (eta) => notFlat(Math.exp(eta - Math.exp(eta))),
  },
  cauchit: {
    link: (mean) => (mean === 0 || mean === 1 ? (mean - 0.5) * Infinity : Math.tan(Math.PI * (mean - 0.5))),
    mean: (eta) => inside(Math.atan2(1, -eta) / Math.PI),
    slope: (eta) => 1 / (Math.PI * (1 + eta * eta)),
  },
};
