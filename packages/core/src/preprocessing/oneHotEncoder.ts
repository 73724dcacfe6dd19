import * as v from "valibot";
import { type Features, matchFeatures, readMatrix } from "../data/features.js";
import { type DroppedLevel, indicatorsFor } from "../data/indicators.js";
import type { Table } from "../data/table.js";
import { option } from "../learner/options.js";
import type { TransformerModel } from "../learner/types.js";
import { origin } from "../origin.js";
import { defineTransformer, type TransformerFactory } from "./defineTransformer.js";
import {
  type Categories,
  codedSchema,
  columnsRule,
  decodeRows,
  type EncoderOptions,
  learnCategories,
  savedCategories,
} from "./encoding.js";

export interface OneHotEncoderOptions extends EncoderOptions {
  /** Leave out the first level's indicator: of every column, or of those with two levels. Default null. */
  drop: DroppedLevel;
}

export interface OneHotEncoderModel extends TransformerModel {
  readonly categories: Categories;
  /** Indicators back to levels. A row of zeros is the dropped level, or else missing. */
  inverseTransform(X: Features): Table;
}

const DROPS = ["first", "ifBinary", null] as const;

/**
 * Replaces each category column by one 0/1 column for each level, in sorted order. A level not seen
 * in training gets all zeros, and a missing cell stays missing in every indicator.
 */
export const oneHotEncoder: TransformerFactory<OneHotEncoderOptions, OneHotEncoderModel> =
  /* @__PURE__ */ defineTransformer({
    type: "oneHotEncoder",
    origin,
    formatVersion: 1,
    rules: { columns: columnsRule(), drop: option.oneOf(null, DROPS) },
    learn: (rows, { columns, drop }) => ({
      categories: learnCategories(rows, columns, "oneHotEncoder"),
      drop,
    }),
    savedState: () =>
      v.object({ categories: savedCategories(), drop: v.nullable(v.picklist(["first", "ifBinary"])) }),
    build({ categories, drop }, schema) {
      const inputSchema = codedSchema(schema, categories);
      const { outputSchema, expand, collapse } = indicatorsFor(inputSchema, categories, drop);
      const inverseTransform = (X: Features) =>
        decodeRows(collapse(readMatrix(matchFeatures(X, outputSchema))), schema);
      return { inputSchema, outputSchema, apply: expand, extras: { categories, inverseTransform } };
    },
  });
