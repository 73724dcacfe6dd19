import * as v from "valibot";
import { type Features, matchFeatures, readMatrix } from "../data/features.js";
import { type Categories, type DroppedLevel, indicatorsFor } from "../data/indicators.js";
import type { Matrix } from "../data/matrix.js";
import type { RowReader } from "../data/rowReader.js";
import type { SparseMatrix } from "../data/sparseMatrix.js";
import type { Table } from "../data/table.js";
import { option } from "../learner/options.js";
import type { AnyMatrix, FitTransformer, Learner, ModelType, TransformerModel } from "../learner/types.js";
import { describeValue } from "../messages.js";
import { origin } from "../origin.js";
import { defineTransformer } from "./defineTransformer.js";
import {
  codedSchema,
  columnsRule,
  decodeRows,
  type EncoderOptions,
  learnCategories,
  savedCategories,
} from "./encoding.js";

/** The options of `oneHotEncoder`. */
export interface OneHotEncoderOptions extends EncoderOptions {
  /** Leave out the first level's indicator: of every column, or of those with two levels. Default null. */
  drop: DroppedLevel;
  /** Give a `SparseMatrix`, which suits columns with many levels. Default false. */
  sparseOutput: boolean;
}

export interface OneHotEncoderModel<Output extends AnyMatrix = Matrix> extends TransformerModel<Output> {
  readonly categories: Categories;
  /** Indicators back to levels. A row of zeros is the dropped level, or else missing. */
  inverseTransform(X: Features): Table;
}

type OneHotEncoder<Output extends AnyMatrix> = Learner<
  "transform",
  OneHotEncoderOptions,
  FitTransformer<OneHotEncoderModel<Output>>
>;

interface OneHotEncoderFactory extends ModelType<OneHotEncoderModel<AnyMatrix>> {
  (options?: Partial<OneHotEncoderOptions> & { sparseOutput?: false }): OneHotEncoder<Matrix>;
  (options: Partial<OneHotEncoderOptions> & { sparseOutput: true }): OneHotEncoder<SparseMatrix>;
  (options?: Partial<OneHotEncoderOptions>): OneHotEncoder<AnyMatrix>;
}

const DROPS = ["first", "ifBinary", null] as const;

/**
 * Replaces each category column by one 0/1 column for each level, in sorted order. A level not seen
 * in training gets all zeros, and a missing cell stays missing in every indicator.
 */
export const oneHotEncoder = /* @__PURE__ */ defineTransformer({
  type: "oneHotEncoder",
  origin,
  formatVersion: 1,
  rules: { columns: columnsRule(), drop: option.oneOf(null, DROPS), sparseOutput: option.boolean(false) },
  learn: (rows, { columns, drop, sparseOutput }: OneHotEncoderOptions) => ({
    categories: learnCategories(rows, columns, "oneHotEncoder"),
    drop,
    sparseOutput,
  }),
  savedState: () =>
    v.object({
      categories: savedCategories(),
      drop: v.nullable(v.picklist(["first", "ifBinary"])),
      sparseOutput: v.boolean(),
    }),
  build({ categories, drop, sparseOutput }, schema) {
    const inputSchema = codedSchema(schema, categories);
    const { outputSchema, expand, compress, collapse } = indicatorsFor(inputSchema, categories, drop);
    const inverseTransform = (X: Features) =>
      decodeRows(collapse(readMatrix(matchFeatures(X, outputSchema))), schema);
    const apply: (coded: RowReader) => AnyMatrix = sparseOutput ? compress : expand;
    const left = sparseOutput && outputSchema.columns.find(({ type }) => type === "category");
    if (left) {
      throw new TypeError(
        `oneHotEncoder: a sparse output holds only numbers, so columns must include ${describeValue(left.name)}.`,
      );
    }
    return { inputSchema, outputSchema, apply, extras: { categories, inverseTransform } };
  },
}) as OneHotEncoderFactory;
