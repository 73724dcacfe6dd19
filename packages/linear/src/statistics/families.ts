// The exponential families of McCullagh and Nelder, "Generalized Linear Models", chapter 2.
import { describeValue } from "@ml/core/authoring";
import { LINKS, type Link, type LinkName } from "./links.js";

/** The distribution of a `glm`'s response. */
export type FamilyName = "gaussian" | "binomial" | "poisson" | "gamma";

interface Distribution {
  /** The first is the default. */
  readonly links: readonly LinkName[];
  /** Whether the variance has a factor that is estimated. If not, the factor is 1. */
  readonly hasDispersion: boolean;
  /** The values that the response can take, in words and as a test. */
  readonly support: string;
  isResponse(y: number): boolean;
  isMean(mean: number): boolean;
  variance(mean: number): number;
  /** Twice the log-likelihood that a row loses by having this mean in place of its own y. */
  unitDeviance(y: number, mean: number): number;
}

export interface Family extends Distribution, Link {
  readonly name: FamilyName;
  readonly linkName: LinkName;
}

/** y log(y / mean), which tends to 0 with y. */
const entropyTerm = (y: number, mean: number) => (y > 0 ? y * Math.log(y / mean) : 0);

const DISTRIBUTIONS: Readonly<Record<FamilyName, Distribution>> = {
  gaussian: {
    links: ["identity", "log", "inverse"],
    hasDispersion: true,
    support: "a finite number",
    isResponse: (y) => Number.isFinite(y),
    isMean: (mean) => Number.isFinite(mean),
    variance: () => 1,
    unitDeviance: (y, mean) => (y - mean) ** 2,
  },
  binomial: {
    links: ["logit", "probit", "cloglog", "cauchit", "log"],
    hasDispersion: false,
    support: "from 0 to 1",
    isResponse: (y) => y >= 0 && y <= 1,
    isMean: (mean) => mean > 0 && mean < 1,
    variance: (mean) => mean * (1 - mean),
    unitDeviance: (y, mean) => 2 * (entropyTerm(y, mean) + entropyTerm(1 - y, 1 - mean)),
  },
  poisson: {
    links: ["log", "identity", "sqrt"],
    hasDispersion: false,
    support: "at least 0",
    isResponse: (y) => y >= 0,
    isMean: (mean) => mean > 0 && mean < Infinity,
    variance: (mean) => mean,
    unitDeviance: (y, mean) => 2 * (entropyTerm(y, mean) - (y - mean)),
  },
  gamma: {
    links: ["inverse", "log", "identity"],
    hasDispersion: true,
    support: "above 0",
    isResponse: (y) => y > 0,
    isMean: (mean) => mean > 0 && mean < Infinity,
    variance: (mean) => mean * mean,
    unitDeviance: (y, mean) => 2 * ((y - mean) / mean - Math.log(y / mean)),
  },
};

export const FAMILY_NAMES: readonly FamilyName[] = ["gaussian", "binomial", "poisson", "gamma"];

/** R's spelling "Gamma" is taken too. */
export function familyOf(given: FamilyName | "Gamma", link?: LinkName | null): Family {
  const name = given === "Gamma" ? "gamma" : given;
  const { links } = DISTRIBUTIONS[name];
  const linkName = link ?? links[0];
  if (!links.includes(linkName)) {
    const offer = links.map(describeValue).join(" or ");
    throw new TypeError(`For the ${name} family, link must be ${offer}; got ${describeValue(linkName)}.`);
  }
  return { name, linkName, ...DISTRIBUTIONS[name], ...LINKS[linkName] };
}

export const isLeastSquares = ({ name, linkName }: Family): boolean =>
  name === "gaussian" && linkName === "identity";

export const isCanonical = ({ links, linkName }: Family): boolean => linkName === links[0];
