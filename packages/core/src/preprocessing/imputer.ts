import * as v from "valibot";
import { codeOf } from "../data/cells.js";
import {
  type ColumnInfo,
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
import { selectQuantile } from "../math/statistics.js";
import { weighValues } from "../math/weighValues.js";
import { describeValue } from "../messages.js";
import { origin } from "../origin.js";
import { requireSound, savedNumber } from "../saving/fields.js";
import { applyCellRules } from "./cellMap.js";
import { defineTransformer, type TransformerFactory } from "./defineTransformer.js";
import type { PresentValues, TrainingRows } from "./trainingRows.js";

/** The options of `imputer`. */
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

/** The value of greatest weight; of several, the least. Undefined if none has any. */
function heaviest(totals: Float64Array, valueAt: (place: number) => number): number | undefined {
  let best = 0;
  for (let place = 1; place < totals.length; place++) {
    if (totals[place] > totals[best] || (totals[place] === totals[best] && valueAt(place) < valueAt(best)))
      best = place;
  }
  return totals[best] > 0 ? valueAt(best) : undefined;
}

function typicalValue(
  { values, weights }: PresentValues,
  strategy: ImputerOptions["strategy"],
): number | undefined {
  if (values.length === 0) return undefined;
  if (strategy === "median") return selectQuantile(values, 0.5, weights);
  const { distinct, totals } = weighValues(values, weights);
  return heaviest(totals, (place) => distinct[place]);
}

const standInFor = ({ type }: ColumnInfo) => (type === "category" ? "missing" : 0);

function constantFills({ schema }: TrainingRows, fillValue: Label | null): Label[] {
  return schema.columns.map((info, column) => {
    if (info.type === "category" || typeof fillValue === "number" || fillValue === null)
      return fillValue ?? standInFor(info);
    throw new TypeError(
      `imputer: fillValue ${describeValue(fillValue)} cannot fill ${describeColumn(schema, column)}, which holds numbers.`,
    );
  });
}

function learnedFills(rows: TrainingRows, strategy: ImputerOptions["strategy"]): Label[] {
  const { columns } = rows.schema;
  const copied = [...columns.keys()].filter(
    (column) => strategy !== "mean" && columns[column].type !== "category",
  );
  const typical = new Map(
    rows.presentValues(copied).map((present, at) => [copied[at], typicalValue(present, strategy)]),
  );
  function fillOf({ type, levels }: ColumnInfo, column: number): Label | undefined {
    if (type === "category") return levels[heaviest(rows.levelWeightsOf(column), (code) => code) ?? UNSEEN];
    return strategy === "mean" ? rows.summaryOf(column)?.mean : typical.get(column);
  }
  return columns.map((info, column) => {
    const fill = fillOf(info, column);
    if (fill !== undefined) return fill;
    const standIn = standInFor(info);
    rows.warn(
      `There are no values in ${describeColumn(rows.schema, column)}, so it is filled with ${describeValue(standIn)}.`,
    );
    return standIn;
  });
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
  learn: (rows, { strategy, fillValue }) => ({
    statistics: strategy === "constant" ? constantFills(rows, fillValue) : learnedFills(rows, strategy),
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
    const fills = outputs.map((column, at) =>
      column.type === "category" ? codeOf(column, statistics[at]) : Number(statistics[at]),
    );
    requireSound(fills.every(Number.isFinite), "a column of numbers is filled with text");
    const rules = fills.map((fill) => ({ fill }));
    return {
      // A new level moves the codes after it, so X is read in the codes of the output.
      inputSchema: outputSchema,
      outputSchema,
      apply: (rows) => applyCellRules(rules, rows, outputSchema),
      extras: { statistics },
    };
  },
});
