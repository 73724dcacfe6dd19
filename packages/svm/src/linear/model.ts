// What the two linear models hold and save.
import { Design, packArray, parseSaved, savedNumber, savedSchema, savedWarnings } from "@ml/core/authoring";
import { requireLength, savedDoubles } from "../shared/saved.js";
import type { Scaling } from "../shared/scaling.js";
import { strideFor } from "./rows.js";

/** A decision value is valueAtCenter + Σ coefficient × (x - center), which keeps the digits of timestamps. */
export interface Planes {
  readonly design: Design;
  readonly centers: Float64Array;
  /** A row for each plane, in the units of X. */
  readonly coefficients: Float64Array;
  readonly valuesAtCenter: Float64Array;
  readonly iterations: number;
  readonly warnings: readonly string[];
}

/** Takes the solver's parameters, w and then b for each plane, back to the units of X and of the target. */
export function unscalePlanes(
  design: Design,
  { origins, offsets, deviations }: Scaling,
  parameters: Float64Array,
  target = { center: 0, deviation: 1 },
): Pick<Planes, "design" | "centers" | "coefficients" | "valuesAtCenter"> {
  const { width } = design;
  const centers = origins.map((origin, column) => origin + offsets[column]);
  const stride = strideFor(width);
  const valuesAtCenter = new Float64Array(parameters.length / stride);
  const coefficients = new Float64Array(valuesAtCenter.length * width);
  for (let plane = 0; plane < valuesAtCenter.length; plane++) {
    let value = parameters[plane * stride + width];
    for (let column = 0; column < width; column++) {
      const slope = parameters[plane * stride + column] / deviations[column];
      coefficients[plane * width + column] = target.deviation * slope;
      // The centre is the mean only up to rounding.
      value += slope * (centers[column] - origins[column] - offsets[column]);
    }
    valuesAtCenter[plane] = target.center + target.deviation * value;
  }
  if (!coefficients.every(Number.isFinite) || !valuesAtCenter.every(Number.isFinite)) {
    throw new RangeError(`${design.type}: a coefficient overflows in the units of X. Rescale the columns.`);
  }
  return { design, centers, coefficients, valuesAtCenter };
}

/** The decision values at x = 0. */
export function interceptsOf({ centers, coefficients, valuesAtCenter }: Planes): Float64Array {
  return valuesAtCenter.map((value, plane) =>
    centers.reduce(
      (rest, center, column) => rest - center * coefficients[plane * centers.length + column],
      value,
    ),
  );
}

export function packPlanes({
  design,
  centers,
  coefficients,
  valuesAtCenter,
  iterations,
  warnings,
}: Planes): object {
  return {
    schema: design.schema,
    centers: packArray(centers),
    coefficients: packArray(coefficients),
    valuesAtCenter: packArray(valuesAtCenter),
    iterations,
    warnings,
  };
}

export function unpackPlanes(type: string, saved: unknown, planeCount: number): Planes {
  const { schema, ...fields } = parseSaved(saved, {
    schema: savedSchema(),
    centers: savedDoubles(),
    coefficients: savedDoubles(),
    valuesAtCenter: savedDoubles(),
    iterations: savedNumber(),
    warnings: savedWarnings(),
  });
  const design = new Design(type, schema);
  requireLength("centers", fields.centers, design.width);
  requireLength("coefficients", fields.coefficients, planeCount * design.width);
  requireLength("valuesAtCenter", fields.valuesAtCenter, planeCount);
  return { design, ...fields };
}
