import * as v from "valibot";
import { codeOf } from "../data/cells.js";
import { Matrix } from "../data/matrix.js";
import {
  columnInfo,
  compareLabels,
  describeColumn,
  isLabel,
  isMissing,
  type Label,
  schemaOf,
  UNSEEN,
} from "../data/schema.js";
import { option } from "../learner/options.js";
import type { TransformerModel } from "../learner/types.js";
import { moments, selectQuantile } from "../math/statistics.js";
import { describeValue } from "../messages.js";
import { origin } from "../origin.js";
import { requireSound, savedNumber } from "../saving/fields.js";
import {
  defineTransformer,
  presentValues,
  type TrainingRows,
  type TransformerFactory,
} from "./defineTransformer.js";

export interface ImputerOptions {
  /** Default "mean". Under "mean" and "median", a category gets its most frequent level. */
  strategy: "mean" | "median" | "mostFrequent" | "constant";
  /** For "constant". Default 0 for numbers and "missing" for categories. */
  fillValue: Label | null;
}

export interface ImputerModel extends TransformerModel {
  /** What fills each column. */
  readonly statistics: readonly Label[];
}

/** The value of greatest weight; of several, the least. */
function mostFrequent(values: Float64Array, weights: Float64Array | undefined): number {
  const totals = new Map<number, number>();
  for (const [row, value] of values.entries())
    totals.set(value, (totals.get(value) ?? 0) + (weights?.[row] ?? 1));
  return [...totals].reduce((best, next) => ((next[1] - best[1] || best[0] - next[0]) > 0 ? next : best))[0];
}

function fillFor(rows: TrainingRows, column: number, { strategy, fillValue }: ImputerOptions): Label {
  const { type, levels } = rows.matrix.schema.columns[column];
  const where = describeColumn(rows.matrix.schema, column);
  const standIn = type === "category" ? "missing" : 0;
  if (strategy === "constant") {
    if (type === "category" || typeof fillValue === "number" || fillValue === null)
      return fillValue ?? standIn;
    throw new TypeError(
      `imputer: fillValue ${describeValue(fillValue)} cannot fill ${where}, which holds numbers.`,
    );
  }
  const { values, weights } = presentValues(rows, column);
  if (values.length === 0) {
    rows.warn(`There are no values in ${where}, so it is filled with ${describeValue(standIn)}.`);
    return standIn;
  }
  if (type === "category") return levels[mostFrequent(values, weights)] ?? standIn;
  if (strategy === "mostFrequent") return mostFrequent(values, weights);
  return strategy === "mean" ? moments(values, weights).mean : selectQuantile(values, 0.5, weights);
}

/** Fills missing cells with a value learned for each column. */
export const imputer: TransformerFactory<ImputerOptions, ImputerModel> = /* @__PURE__ */ defineTransformer({
  type: "imputer",
  origin,
  formatVersion: 1,
  rules: {
    strategy: option.oneOf("mean", ["mean", "median", "mostFrequent", "constant"]),
    fillValue: option.or(
      null,
      option.custom<Label>(0, "a number, text or a boolean", (value) => isLabel(value) && !isMissing(value)),
    ),
  },
  checkOptions({ strategy, fillValue }) {
    if (fillValue !== null && strategy !== "constant")
      throw new TypeError('imputer: fillValue needs strategy "constant".');
  },
  learn: (rows, options) => ({
    statistics: rows.matrix.schema.columns.map((_, column) => fillFor(rows, column, options)),
  }),
  savedState: () => v.object({ statistics: v.array(v.union([savedNumber(), v.string(), v.boolean()])) }),
  build({ statistics }, schema) {
    requireSound(statistics.length === schema.columns.length, "it does not have one value for each column");
    const outputs = schema.columns.map((column, at) =>
      column.type === "category" && codeOf(column, statistics[at]) === UNSEEN
        ? columnInfo(column.name, column.type, [...column.levels, statistics[at]].sort(compareLabels))
        : column,
    );
    const outputSchema = schemaOf(outputs, schema.named);
    const fills = Float64Array.from(outputs, (column, at) =>
      column.type === "category" ? codeOf(column, statistics[at]) : Number(statistics[at]),
    );
    // A new level moves the codes after it up by one.
    const firstMoved = fills.map((code, at) => (outputs[at] === schema.columns[at] ? Infinity : code));

    function apply({ data, shape }: Matrix): Matrix {
      for (let place = 0; place < data.length; ) {
        for (let column = 0; column < fills.length; column++, place++) {
          if (Number.isNaN(data[place])) data[place] = fills[column];
          else if (data[place] >= firstMoved[column]) data[place]++;
        }
      }
      return new Matrix(data, shape, outputSchema);
    }
    return { outputSchema, apply, extras: { statistics } };
  },
});
