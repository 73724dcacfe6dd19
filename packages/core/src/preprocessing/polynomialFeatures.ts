import * as v from "valibot";
import { indicatorsFor } from "../data/indicators.js";
import { Matrix } from "../data/matrix.js";
import type { RowReader } from "../data/rowReader.js";
import { columnInfo, type Schema, schemaOf } from "../data/schema.js";
import { option } from "../learner/options.js";
import type { TransformerModel } from "../learner/types.js";
import { MAX_POLYNOMIAL_DEGREE, MAX_POLYNOMIAL_TERMS } from "../limits.js";
import { sum } from "../math/statistics.js";
import { countOf, describeValue } from "../messages.js";
import { origin } from "../origin.js";
import { requireHeap } from "../runtime/memoryLimit.js";
import { defineTransformer, type TransformerFactory } from "./defineTransformer.js";

/** The options of `polynomialFeatures`. */
export interface PolynomialFeaturesOptions {
  /** The highest total power. Default 2. */
  degree: number;
  /** Leave out products in which a column occurs twice. Default false. */
  interactionOnly: boolean;
  /** Begin with a column of ones. Default true. */
  includeBias: boolean;
}

const BYTES_PER_TERM = 300;

/** A product: an earlier term times one column. The first term is the constant 1. */
interface Term {
  readonly earlier: number;
  readonly column: number;
  readonly power: number;
  /** The name of the factors before this column's. */
  readonly prefix: string;
  readonly name: string;
}

/**
 * The coefficients of Π (1 + w t) over the columns of w indicators, times Π (1 + t + t² + …) over those that have
 * powers, count the terms of each degree. Two indicators of one category have no useful product.
 */
function countTerms({ columns }: Schema, { degree, interactionOnly }: PolynomialFeaturesOptions): number {
  const counts = new Float64Array(degree + 1).fill(1, 0, 1);
  for (const { type, levels } of columns) {
    if (type === "category" || interactionOnly) {
      const width = type === "category" ? levels.length : 1;
      for (let power = degree; power > 0; power--) counts[power] += width * counts[power - 1];
    } else for (let power = 1; power <= degree; power++) counts[power] += counts[power - 1];
  }
  return sum(counts);
}

function requireFewTerms(schema: Schema, options: PolynomialFeaturesOptions): void {
  const count = countTerms(schema, options);
  if (count > MAX_POLYNOMIAL_TERMS)
    throw new RangeError(
      `polynomialFeatures: degree ${options.degree} on ${countOf(schema.columns.length, "column")} gives more ` +
        `than the limit of ${countOf(MAX_POLYNOMIAL_TERMS, "term")}.`,
    );
  requireHeap(BYTES_PER_TERM * count, `polynomialFeatures: ${countOf(count, "term")}`);
}

/** For each encoded column, the first that may follow it in a product. */
function firstPartners({ columns }: Schema, { interactionOnly }: PolynomialFeaturesOptions): number[] {
  let end = 0;
  return columns.flatMap(({ type, levels }) => {
    end += type === "category" ? levels.length : 1;
    return type === "category" ? levels.map(() => end) : [interactionOnly ? end : end - 1];
  });
}

function listTerms(schema: Schema, partners: readonly number[], options: PolynomialFeaturesOptions): Term[] {
  const terms: Term[] = [{ earlier: 0, column: -1, power: 0, prefix: "", name: "1" }];
  for (let degree = 1, start = 0; degree <= options.degree; degree++) {
    const end = terms.length;
    for (let earlier = start; earlier < end; earlier++) {
      const term = terms[earlier];
      for (let column = partners[term.column] ?? 0; column < partners.length; column++) {
        const repeats = column === term.column;
        const power = repeats ? term.power + 1 : 1;
        const prefix = repeats || earlier === 0 ? term.prefix : `${term.name} `;
        const name = `${prefix}${schema.columns[column].name}${power > 1 ? `^${power}` : ""}`;
        terms.push({ earlier, column, power, prefix, name });
      }
    }
    start = end;
  }
  return terms;
}

/** Each term that has successors gives one run of them: it times each column from `firstColumns[term]` on. */
function firstColumnsOf(terms: readonly Term[], columnCount: number): Int32Array {
  const firstColumns = new Int32Array(terms[terms.length - 1].earlier + 1).fill(columnCount);
  for (const { earlier, column } of terms.slice(1))
    firstColumns[earlier] = Math.min(firstColumns[earlier], column);
  return firstColumns;
}

/**
 * Writes the terms of one row but the constant, whose place would be `into[constant]`.
 * It gives 0, or NaN if a term overflows.
 */
function multiplyOut(
  cells: Float64Array,
  [start, end]: readonly [number, number],
  firstColumns: Int32Array,
  into: Float64Array,
  constant: number,
): number {
  let place = constant + 1;
  let check = 0;
  for (let earlier = 0; earlier < firstColumns.length; earlier++) {
    const factor = earlier === 0 ? 1 : into[constant + earlier];
    for (let cell = start + firstColumns[earlier]; cell < end; cell++) {
      const product = factor * cells[cell];
      into[place++] = product;
      check += product - product;
    }
  }
  return check;
}

/** All products of the columns up to a degree, in scikit-learn's order. Categories are one-hot encoded first. */
export const polynomialFeatures: TransformerFactory<PolynomialFeaturesOptions, TransformerModel> =
  /* @__PURE__ */ defineTransformer({
    type: "polynomialFeatures",
    origin,
    formatVersion: 1,
    rules: {
      degree: option.integer(2, { min: 1, max: MAX_POLYNOMIAL_DEGREE }),
      interactionOnly: option.boolean(false),
      includeBias: option.boolean(true),
    },
    refusesMissing: true,
    learn: (_rows, options) => ({ ...options }),
    savedState: () =>
      v.object({
        degree: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_POLYNOMIAL_DEGREE)),
        interactionOnly: v.boolean(),
        includeBias: v.boolean(),
      }),
    build(options, schema) {
      requireFewTerms(schema, options);
      const categories = schema.columns.map(({ type, levels }) => (type === "category" ? levels : null));
      const indicators = indicatorsFor(schema, categories, null);
      const terms = listTerms(indicators.outputSchema, firstPartners(schema, options), options);
      const skipped = options.includeBias ? 0 : 1;
      const outputs = terms.slice(skipped).map(({ name }) => columnInfo(name));
      const outputSchema = schemaOf(outputs, schema.named);

      const width = indicators.outputSchema.columns.length;
      const firstColumns = firstColumnsOf(terms, width);

      function multiplyRows(cells: Float64Array, firstRow: number, rowCount: number, { data }: Matrix): void {
        for (let row = 0; row < rowCount; row++) {
          const constant = (firstRow + row) * outputs.length - skipped;
          if (options.includeBias) data[constant] = 1;
          if (multiplyOut(cells, [row * width, (row + 1) * width], firstColumns, data, constant) === 0)
            continue;
          const term = terms.find((_, at) => at > 0 && !Number.isFinite(data[constant + at])) as Term;
          throw new RangeError(
            `Row ${firstRow + row}: ${describeValue(term.name)} overflows. Scale the columns first.`,
          );
        }
      }

      function apply(rows: RowReader): Matrix {
        const result = Matrix.zeros(rows.rowCount, outputs.length, outputSchema);
        if (categories.some(Boolean)) multiplyRows(indicators.expand(rows).data, 0, rows.rowCount, result);
        else rows.forEachTile((cells, firstRow, rowCount) => multiplyRows(cells, firstRow, rowCount, result));
        return result;
      }
      return { outputSchema, apply, extras: {} };
    },
  });
