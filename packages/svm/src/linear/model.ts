// What the two linear models hold, save and compute.
import {
  checkPredictOptions,
  Design,
  packArray,
  parseSaved,
  savedNumber,
  savedSchema,
  savedWarnings,
} from "@ml/core/authoring";
import { type Decide, overflowIn } from "../shared/decisions.js";
import { requireLength, savedDoubles } from "../shared/saved.js";
import type { Scaling } from "../shared/scaling.js";

import { strideFor } from "./rows.js";

const CELLS_PER_BLOCK = 2048;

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

/** Writes the decision values of some rows, row by row. Gives whether they are all finite. */
function evaluatePlanes(
  planes: Planes,
  cells: Float64Array,
  rowCount: number,
  values: Float64Array,
): boolean {
  const { centers, coefficients, valuesAtCenter } = planes;
  const width = centers.length;
  let check = 0;
  for (let row = 0, output = 0; row < rowCount; row++) {
    const start = row * width;
    for (let plane = 0; plane < valuesAtCenter.length; plane++) {
      const first = plane * width;
      // Two sums, so that an addition need not wait for the last.
      let even = 0;
      let odd = 0;
      let column = 0;
      for (; column + 1 < width; column += 2) {
        even += coefficients[first + column] * (cells[start + column] - centers[column]);
        odd += coefficients[first + column + 1] * (cells[start + column + 1] - centers[column + 1]);
      }
      if (column < width) even += coefficients[first + column] * (cells[start + column] - centers[column]);
      const value = valuesAtCenter[plane] + (even + odd);
      values[output++] = value;
      check += 0 * value;
    }
  }
  return check === 0;
}

function concludeRows(
  values: Float64Array,
  rowCount: number,
  decisions: Float64Array,
  conclude: (row: number) => void,
): void {
  for (let row = 0, place = 0; row < rowCount; row++) {
    for (let plane = 0; plane < decisions.length; plane++) decisions[plane] = values[place++];
    conclude(row);
  }
}

export function deciderOf(planes: Planes): Decide {
  const { design } = planes;
  const planeCount = planes.valuesAtCenter.length;
  const decisions = new Float64Array(planeCount);
  const mostRows = Math.ceil(CELLS_PER_BLOCK / (design.width + planeCount));
  let cells = new Float64Array(0);
  let values = cells;
  return (X, options, width, conclude) => {
    checkPredictOptions(design.type, options);
    const rows = design.match(X);
    const outputs = new Float64Array(rows.rowCount * width);
    const blockRows = Math.min(rows.rowCount, mostRows);
    if (cells.length < blockRows * design.width) {
      cells = new Float64Array(blockRows * (design.width + planeCount));
      [cells, values] = [
        cells.subarray(0, blockRows * design.width),
        cells.subarray(blockRows * design.width),
      ];
    }
    for (let start = 0; start < rows.rowCount; start += blockRows) {
      const count = Math.min(blockRows, rows.rowCount - start);
      rows.readUnchecked(start, start + count, cells, 0);
      if (!evaluatePlanes(planes, cells, count, values)) {
        // A bad cell, for which this throws, or else an overflow.
        rows.read(start, start + count, cells, 0);
        throw overflowIn(
          start + Math.floor(values.findIndex((value) => !Number.isFinite(value)) / planeCount),
        );
      }
      concludeRows(values, count, decisions, (row) => conclude(decisions, outputs, (start + row) * width));
    }
    rows.reportUnseen(options?.onWarning);
    return outputs;
  };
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
