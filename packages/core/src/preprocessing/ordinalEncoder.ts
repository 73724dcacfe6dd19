import * as v from "valibot";
import { type Features, matchFeatures, readMatrix } from "../data/features.js";
import type { Categories } from "../data/indicators.js";
import type { Matrix } from "../data/matrix.js";
import type { RowReader } from "../data/rowReader.js";
import {
  columnInfo,
  describeColumn,
  findColumn,
  isLabel,
  type Label,
  schemaOf,
  UNSEEN,
} from "../data/schema.js";
import type { Table } from "../data/table.js";
import { isPlainObject, option } from "../learner/options.js";
import type { TransformerModel } from "../learner/types.js";
import { listValues } from "../messages.js";
import { origin } from "../origin.js";
import { defineTransformer, type TransformerFactory } from "./defineTransformer.js";
import {
  codedSchema,
  columnsRule,
  decodeRows,
  type EncoderOptions,
  learnCategories,
  savedCategories,
} from "./encoding.js";
import type { TrainingRows } from "./trainingRows.js";

type Orders = Readonly<Record<string, readonly Label[]>>;

/** The options of `ordinalEncoder`. */
export interface OrdinalEncoderOptions extends EncoderOptions {
  /** The order of some columns' levels, as `{ size: ["S", "M", "L"] }`. The others are sorted. */
  categories: Orders;
}

export interface OrdinalEncoderModel extends TransformerModel {
  readonly categories: Categories;
  inverseTransform(X: Features): Table;
}

const isOrder = (levels: unknown) =>
  Array.isArray(levels) && levels.every(isLabel) && new Set(levels).size === levels.length;

function learnOrders(rows: TrainingRows, { columns, categories: orders }: OrdinalEncoderOptions): Categories {
  const { schema } = rows;
  const usual =
    columns ?? schema.columns.flatMap(({ type }, column) => (type === "category" ? [column] : []));
  const ordered = Object.keys(orders).map((name) => findColumn(schema, name, "ordinalEncoder: categories"));
  return learnCategories(rows, [...usual, ...ordered], "ordinalEncoder").map((seen, column) => {
    if (!seen || !ordered.includes(column)) return seen;
    const order = orders[schema.columns[column].name];
    const listed = new Set(order.map(String));
    const unlisted = seen.filter((level) => !listed.has(String(level)));
    if (unlisted.length === 0) return order;
    throw new RangeError(
      `ordinalEncoder: the categories of ${describeColumn(schema, column)} lack ${listValues(unlisted)}.`,
    );
  });
}

/** Replaces each level by its place in order, from 0. A level not seen in training becomes missing. */
export const ordinalEncoder: TransformerFactory<OrdinalEncoderOptions, OrdinalEncoderModel> =
  /* @__PURE__ */ defineTransformer({
    type: "ordinalEncoder",
    origin,
    formatVersion: 1,
    rules: {
      columns: columnsRule(),
      categories: option.custom<Orders>(
        {},
        "an object from column names to lists of distinct levels",
        (orders) => isPlainObject(orders) && Object.values(orders).every(isOrder),
      ),
    },
    learn: (rows, options) => ({ categories: learnOrders(rows, options) }),
    savedState: () => v.object({ categories: savedCategories() }),
    build({ categories }, schema) {
      const inputSchema = codedSchema(schema, categories);
      const outputs = schema.columns.map((column, at) => (categories[at] ? columnInfo(column.name) : column));
      const outputSchema = schemaOf(outputs, schema.named);

      function apply(rows: RowReader): Matrix {
        const codes = readMatrix(rows, outputSchema);
        const { data } = codes;
        for (let place = 0; place < data.length; place++) {
          if (data[place] === UNSEEN && categories[place % outputs.length]) data[place] = Number.NaN;
        }
        return codes;
      }
      const inverseTransform = (X: Features) =>
        decodeRows(readMatrix(matchFeatures(X, outputSchema), inputSchema), schema);
      return { inputSchema, outputSchema, apply, extras: { categories, inverseTransform } };
    },
  });
