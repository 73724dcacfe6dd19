// Both scalers map x to (x - origin) / unit + base, column by column. Missing cells and categories pass through.

import * as v from "valibot";
import { type Features, matchFeatures } from "../data/features.js";
import type { Matrix } from "../data/matrix.js";
import { columnInfo, describeColumn, type Schema, schemaOf } from "../data/schema.js";
import { option } from "../learner/options.js";
import type { TransformerModel } from "../learner/types.js";
import { origin } from "../origin.js";
import { requireSound, savedNumber } from "../saving/fields.js";
import { applyCellRules } from "./cellMap.js";
import { defineTransformer, type Transformation, type TransformerFactory } from "./defineTransformer.js";
import type { ColumnSummary } from "./summarizeColumns.js";
import type { TrainingRows } from "./trainingRows.js";

interface Invertible {
  /** Scaled rows back in their own units. */
  inverseTransform(X: Features): Matrix;
}

interface Line {
  readonly origin: number;
  readonly unit: number;
  readonly base: number;
  /** The bounds of the result, if it has any. */
  readonly low?: number;
  readonly high?: number;
}

const IDENTITY: Line = { origin: 0, unit: 1, base: 0 };

/** The summary of each column of numbers, and `otherwise` for categories and columns with no values. */
function summariesOf<Fallback>(rows: TrainingRows, otherwise: Fallback): (ColumnSummary | Fallback)[] {
  return rows.schema.columns.map(({ type }, column) => {
    if (type === "category") return otherwise;
    const summary = rows.summaryOf(column);
    if (!summary)
      rows.warn(`There are no values in ${describeColumn(rows.schema, column)}, so it is not scaled.`);
    return summary ?? otherwise;
  });
}

function scaling<Extras>(
  schema: Schema,
  wanted: readonly Line[],
  extras: Extras,
): Transformation<Extras & Invertible> {
  requireSound(wanted.length === schema.columns.length, "it does not have one scale for each column");
  const lines = wanted.map((line, column) => (schema.columns[column].type === "category" ? IDENTITY : line));
  const tooWide = lines.findIndex(({ unit }) => !(unit > 0 && unit < Infinity));
  if (tooWide >= 0)
    throw new RangeError(`The range of ${describeColumn(schema, tooWide)} does not fit in a double`);
  const outputSchema = schemaOf(
    schema.columns.map((column) => (column.type === "date" ? columnInfo(column.name) : column)),
    schema.named,
  );
  const inverses = lines.map(({ origin, unit, base }) => ({ origin: base, factor: unit, base: origin }));
  const inverseTransform = (X: Features) => applyCellRules(inverses, matchFeatures(X, outputSchema), schema);
  return {
    outputSchema,
    apply: (rows) => applyCellRules(lines, rows, outputSchema),
    extras: { ...extras, inverseTransform },
  };
}

/** The options of `standardScaler`. */
export interface StandardScalerOptions {
  /** Subtract each column's mean. Default true. */
  withMean: boolean;
  /** Divide by each column's standard deviation. Default true. */
  withStd: boolean;
}

export interface StandardScalerModel extends TransformerModel, Invertible {
  /** What is subtracted from each column. */
  readonly mean: readonly number[];
  /** What each column is divided by: its standard deviation (divisor n), or 1 if it is constant. */
  readonly scale: readonly number[];
}

/** Gives each column of numbers mean 0 and standard deviation 1. */
export const standardScaler: TransformerFactory<StandardScalerOptions, StandardScalerModel> =
  /* @__PURE__ */ defineTransformer({
    type: "standardScaler",
    origin,
    formatVersion: 1,
    rules: { withMean: option.boolean(true), withStd: option.boolean(true) },
    learn(rows, { withMean, withStd }) {
      const columns = summariesOf(rows, { mean: 0, deviation: 1 });
      return {
        mean: columns.map(({ mean }) => (withMean ? mean : 0)),
        scale: columns.map(({ deviation }) => (withStd && deviation > 0 ? deviation : 1)),
      };
    },
    savedState: () => v.object({ mean: v.array(savedNumber()), scale: v.array(savedNumber()) }),
    build({ mean, scale }, schema) {
      const lines = mean.map((origin, column) => ({ origin, unit: scale[column], base: 0 }));
      return scaling(schema, lines, { mean, scale });
    },
  });

/** The options of `minMaxScaler`. */
export interface MinMaxScalerOptions {
  /** Where each column's least and greatest training values go. Default [0, 1]. */
  featureRange: readonly [low: number, high: number];
  /** Whether later values beyond those of training are held within the range. Default false. */
  clip: boolean;
}

export interface MinMaxScalerModel extends TransformerModel, Invertible {
  readonly dataMin: readonly number[];
  readonly dataMax: readonly number[];
}

const isRange = (range: unknown) =>
  Array.isArray(range) && range.length === 2 && range.every(Number.isFinite) && range[0] < range[1];

/** Maps each column of numbers onto a range. A constant column goes to its low end. */
export const minMaxScaler: TransformerFactory<MinMaxScalerOptions, MinMaxScalerModel> =
  /* @__PURE__ */ defineTransformer({
    type: "minMaxScaler",
    origin,
    formatVersion: 1,
    rules: {
      featureRange: option.custom<readonly [number, number]>([0, 1], "[low, high], with low < high", isRange),
      clip: option.boolean(false),
    },
    learn(rows, { featureRange: [low, high], clip }) {
      const columns = summariesOf(rows, { min: low, max: high });
      const [dataMin, dataMax] = [columns.map(({ min }) => min), columns.map(({ max }) => max)];
      return { low, high, dataMin, dataMax, ...(clip && { clip }) };
    },
    savedState: () =>
      v.object({
        low: savedNumber(),
        high: savedNumber(),
        dataMin: v.array(savedNumber()),
        dataMax: v.array(savedNumber()),
        clip: v.exactOptional(v.literal(true)),
      }),
    build({ low, high, dataMin, dataMax, clip }, schema) {
      const lines = dataMin.map((origin, column) => {
        const span = dataMax[column] === origin ? 1 : dataMax[column] - origin;
        return { origin, unit: span / (high - low), base: low, ...(clip && { low, high }) };
      });
      return scaling(schema, lines, { dataMin, dataMax });
    },
  });
