// The kinds of field that both models have.
import type { Schema } from "@ml/core";
import { areFinite, columnInfo, savedArray, schemaOf } from "@ml/core/authoring";
import * as v from "valibot";

/** The columns PC1, PC2, …. */
export function scoreSchema(count: number, prefix = "PC"): Schema {
  return schemaOf(
    Array.from({ length: count }, (_, place) => columnInfo(`${prefix}${place + 1}`)),
    true,
  );
}

export const frozenList = (values: Float64Array): readonly number[] => Object.freeze(Array.from(values));

export function finiteNumbers(): v.GenericSchema<string, Float64Array> {
  return v.pipe(
    savedArray<Float64Array>(Float64Array),
    v.check((values) => areFinite(values)),
  );
}
