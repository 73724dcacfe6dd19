import { extent, selectQuantile } from "@ml/core/authoring";
import type { Point } from "./point.js";
import type { Sample } from "./sample.js";

/** The kinds of `residuals()`, as in R. */
export type ResidualType = "response" | "pearson" | "deviance";

export function residualsOf(
  { family, y, weights }: Sample,
  { means }: Point,
  type: ResidualType,
): Float64Array {
  const residuals = new Float64Array(y.length);
  for (let row = 0; row < y.length; row++) {
    const difference = y[row] - means[row];
    const weight = weights ? weights[row] : 1;
    if (type === "response") residuals[row] = difference;
    else if (weight === 0) residuals[row] = 0;
    // For the Gaussian family the two kinds are the same, and this way squares nothing.
    else if (type === "pearson" || family.name === "gaussian")
      residuals[row] = difference * Math.sqrt(weight / family.variance(means[row]));
    else
      residuals[row] =
        Math.sign(difference) * Math.sqrt(weight * Math.max(0, family.unitDeviance(y[row], means[row])));
  }
  return residuals;
}

/** The least, the quartiles and the greatest, interpolated as by R's `quantile`. It reorders the values. */
export function fiveNumbers(values: Float64Array): number[] {
  const ranked = (rank: number) => selectQuantile(values, (rank + 0.5) / values.length);
  const { min, max } = extent(values);
  const quartiles = [0.25, 0.5, 0.75].map((level) => {
    const position = level * (values.length - 1);
    const below = ranked(Math.floor(position));
    return below + (position % 1) * (ranked(Math.ceil(position)) - below);
  });
  return [min, ...quartiles, max];
}
