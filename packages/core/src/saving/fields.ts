// The fields that saved models are made of: how each is written, and the check that reads it back.
import * as v from "valibot";
import {
  columnInfo,
  isLabel,
  isUnnamedNumbers,
  type Label,
  type Schema,
  unnamedNumbers,
} from "../data/schema.js";
import { MAX_SPARSE_COLUMNS } from "../limits.js";
import { areFinite } from "../math/statistics.js";
import type { TypedArray, TypedArrayType } from "../runtime/heap.js";
import { decodeBase64, encodeBase64 } from "./base64.js";

/** Making a check takes longer than running it, and an ensemble asks for the same ones for each member. */
export function madeOnce<Check>(make: () => Check): () => Check {
  let check: Check | undefined;
  return () => {
    check ??= make();
    return check;
  };
}

/** A typed array as the base64 of its bytes (little-endian, as in WebAssembly): compact, and exact for every double. */
export function packArray(items: TypedArray): string {
  return encodeBase64(new Uint8Array(items.buffer, items.byteOffset, items.byteLength));
}

/** For `parseSaved`: a typed array that `packArray` wrote. */
export function savedArray<Items extends TypedArray>(
  type: TypedArrayType<Items>,
): v.GenericSchema<string, Items> {
  return v.pipe(
    v.string(),
    v.transform((text) => {
      const { buffer } = decodeBase64(text);
      requireSound(buffer.byteLength % type.BYTES_PER_ELEMENT === 0, "an array is cut short");
      return new type(buffer, 0, buffer.byteLength / type.BYTES_PER_ELEMENT);
    }),
  );
}

/** Finite doubles, and `length` of them if it is given. Whatever a prediction is computed from is read with this. */
export function savedDoubles(length?: number): v.GenericSchema<string, Float64Array> {
  return v.pipe(
    savedArray(Float64Array),
    v.check((values) => values.length === (length ?? values.length) && areFinite(values)),
  );
}

/** For `parseSaved`: a finite number. */
export const savedNumber: () => v.GenericSchema<number> = /* @__PURE__ */ madeOnce(() =>
  v.pipe(v.number(), v.finite()),
);

/** Checked in plain loops, since a category can have millions of levels. */
export const savedLabels: () => v.GenericSchema<Label[]> = /* @__PURE__ */ madeOnce(() =>
  v.pipe(
    v.custom<Label[]>(
      (labels) => Array.isArray(labels) && labels.every(isLabel) && new Set(labels).size === labels.length,
    ),
    v.transform((labels) => [...labels]),
  ),
);

/** A classifier's labels, of which there are at least two. */
export const savedClasses: () => v.GenericSchema<Label[]> = /* @__PURE__ */ madeOnce(() =>
  v.pipe(savedLabels(), v.minLength(2)),
);

/** For `parseSaved`: a model's warnings. */
export const savedWarnings = (): v.GenericSchema<string[]> => v.array(v.string());

/** A column of numbers is saved as its name, and the columns x0, x1, … as their number. */
export function packSchema(schema: Schema): object | number {
  const { named, columns, underscored } = schema;
  if (isUnnamedNumbers(schema)) return columns.length;
  const packed = columns.map((column) => (column.type === "number" ? column.name : column));
  return { named, columns: packed, ...(underscored && { underscored }) };
}

/** For `parseSaved`: a schema. */
export const savedSchema: () => v.GenericSchema<unknown, Schema> = /* @__PURE__ */ madeOnce(schemaCheck);

function schemaCheck(): v.GenericSchema<unknown, Schema> {
  const described = v.object({
    name: v.string(),
    type: v.picklist(["number", "category", "date"]),
    levels: savedLabels(),
  });
  const column = v.pipe(
    v.union([v.string(), described]),
    v.transform((saved) =>
      typeof saved === "string" ? columnInfo(saved) : columnInfo(saved.name, saved.type, saved.levels),
    ),
  );
  return v.pipe(
    v.union([
      v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_SPARSE_COLUMNS)),
      v.object({
        named: v.boolean(),
        columns: v.pipe(v.array(column), v.nonEmpty()),
        underscored: v.optional(v.literal(true)),
      }),
    ]),
    v.transform((saved) =>
      typeof saved === "number"
        ? unnamedNumbers(saved)
        : Object.freeze({ ...saved, columns: Object.freeze(saved.columns) }),
    ),
  );
}

/** Reads a saved model's fields. `loadModel` reports what this throws as damage. */
export function parseSaved<Fields extends v.ObjectEntries>(
  saved: unknown,
  fields: Fields,
): v.InferOutput<v.ObjectSchema<Fields, undefined>> {
  const result = v.safeParse(v.object(fields), saved, { abortEarly: true });
  if (result.success) return result.output;
  throw new Error(`the field ${v.getDotPath(result.issues[0])} is missing or wrong`);
}

/** For what a saved model's fields must have in common. */
export function requireSound(condition: boolean, problem: string): asserts condition {
  if (!condition) throw new Error(problem);
}
