import { requireSound, savedArray } from "@ml/core/authoring";
import * as v from "valibot";

export function savedDoubles(): v.GenericSchema<string, Float64Array> {
  return v.pipe(
    savedArray(Float64Array),
    v.check((values) => values.every(Number.isFinite)),
  );
}

/** For a field of a saved model. */
export function requireLength(name: string, values: ArrayLike<unknown>, length: number): void {
  requireSound(values.length === length, `${name} has ${values.length} values in place of ${length}`);
}
