import * as v from "valibot";
import { type Features, matchFeatures, readMatrix } from "../data/features.js";
import { Matrix } from "../data/matrix.js";
import { columnInfo, type Schema, schemaOf, UNSEEN } from "../data/schema.js";
import type { Table } from "../data/table.js";
import { option } from "../learner/options.js";
import type { TransformerModel } from "../learner/types.js";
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
  drop: "first" | "ifBinary" | null;
}

export interface OneHotEncoderModel extends TransformerModel {
  readonly categories: Categories;
  /** Indicators back to levels. A row of zeros is the dropped level, or else missing. */
  inverseTransform(X: Features): Table;
}

const DROPS = ["first", "ifBinary", null] as const;

/** Where one input column goes. */
interface Block {
  readonly encoded: boolean;
  readonly start: number;
  readonly width: number;
  /** The code of the first level that has an indicator. */
  readonly firstCode: number;
}

export interface Indicators {
  readonly outputSchema: Schema;
  expand(coded: Matrix): Matrix;
  collapse(indicators: Matrix): Matrix;
}

/** Spreads each of the schema's columns for which `categories` has levels into columns named "name=level". */
export function indicatorsFor(
  schema: Schema,
  categories: Categories,
  drop: OneHotEncoderOptions["drop"],
): Indicators {
  const blocks: Block[] = [];
  const outputs = schema.columns.flatMap((column, at) => {
    const levels = categories[at];
    const firstCode = Number(drop === "first" || (drop === "ifBinary" && levels?.length === 2));
    const own = levels?.slice(firstCode).map((level) => columnInfo(`${column.name}=${level}`)) ?? [column];
    const start = at === 0 ? 0 : blocks[at - 1].start + blocks[at - 1].width;
    blocks.push({ encoded: levels !== null, start, width: own.length, firstCode });
    return own;
  });
  const outputSchema = schemaOf(outputs, schema.named);

  function expand({ data, rowCount }: Matrix): Matrix {
    const result = Matrix.zeros(rowCount, outputs.length, outputSchema);
    for (let row = 0, place = 0; row < rowCount; row++) {
      for (const { encoded, start, width, firstCode } of blocks) {
        const value = data[place++];
        const at = row * outputs.length + start;
        if (!encoded) result.data[at] = value;
        else if (Number.isNaN(value)) result.data.fill(value, at, at + width);
        else if (value >= firstCode) result.data[at + value - firstCode] = 1;
      }
    }
    return result;
  }

  function collapse({ data, rowCount }: Matrix): Matrix {
    const result = Matrix.zeros(rowCount, blocks.length, schema);
    for (let row = 0, place = 0; row < rowCount; row++) {
      for (const { encoded, start, width, firstCode } of blocks) {
        const cells = data.subarray(row * outputs.length + start).subarray(0, width);
        // Rounding in a later step's inverse may leave an indicator just off 0 or 1.
        const highest = cells.reduce((most, cell) => Math.max(most, cell), 1e-9);
        if (!encoded || Number.isNaN(highest)) result.data[place++] = encoded ? highest : cells[0];
        else result.data[place++] = Math.max(UNSEEN, cells.indexOf(highest) + firstCode);
      }
    }
    return result;
  }

  return { outputSchema, expand, collapse };
}

/**
 * Replaces each category column by one 0/1 column for each level, in sorted order. A level not seen
 * in training gets all zeros, and a missing cell stays missing in every indicator.
 */
export const oneHotEncoder: TransformerFactory<OneHotEncoderOptions, OneHotEncoderModel> =
  /* @__PURE__ */ defineTransformer({
    type: "oneHotEncoder",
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
