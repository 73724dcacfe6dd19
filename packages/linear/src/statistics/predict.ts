// Predicting needs no distribution of a statistic, so a bundle that does only this stays small.
import type { PredictOptions } from "@ml/core";
import { option, resolveOptions } from "@ml/core/authoring";
import { type EncodedRows, encodeRows } from "../formula/design.js";
import { asFeatures, type Data, readColumns } from "../formula/readColumns.js";
import { undoResponse } from "../formula/undo.js";
import type { FittedModel } from "./fittedModel.js";
import { linearPredictor } from "./linearPredictor.js";

/** For `log(y) ~ x` under a link g: "link" is g(log y), "response" is log y, and "original" is y. */
export type Scale = "link" | "response" | "original";

export interface FormulaPredictOptions extends PredictOptions {
  /** Default "response". */
  readonly scale?: Scale;
}

export const scaleRule = () => option.oneOf<Scale>("response", ["link", "response", "original"]);

/** New rows as a model matrix. A level that training did not see is refused, unless `lenient` says whom to tell. */
export function encodeNewRows(
  { type, design }: FittedModel,
  data: Data,
  lenient?: PredictOptions,
): EncodedRows {
  const refuse = (message: string) => {
    throw new RangeError(`${message} ${type} has no coefficient for such a level.`);
  };
  const columns = readColumns(asFeatures(data), design.schema, {
    refusedBy: type,
    onUnseen: lenient ? lenient.onWarning : refuse,
  });
  return encodeRows(design, columns, lenient ? (lenient.onWarning ?? warnOnce(design)) : refuse);
}

const warnedOf = /* @__PURE__ */ new WeakSet<object>();

function warnOnce(owner: object): (message: string) => void {
  return (message) => {
    if (!warnedOf.has(owner)) console.warn(message);
    warnedOf.add(owner);
  };
}

/** The function from the linear predictor to a scale. */
export function onScale({ family, design }: FittedModel, scale: Scale): (eta: number) => number {
  if (scale === "link") return (eta) => eta;
  if (scale === "response") return family.mean;
  const undo = undoResponse(design.response);
  return (eta) => undo(family.mean(eta));
}

/** Moves each η to a scale, in place. */
export function convert(model: FittedModel, eta: Float64Array, scale: Scale): Float64Array {
  const toScale = onScale(model, scale);
  for (let row = 0; row < eta.length; row++) {
    const value = toScale(eta[row]);
    if (!Number.isFinite(value)) {
      throw new RangeError(
        `Row ${row}: the linear predictor is ${eta[row]}, which overflows or has no value on the ${scale} scale.`,
      );
    }
    eta[row] = value;
  }
  return eta;
}

export function predictRows(model: FittedModel, data: Data, options?: FormulaPredictOptions): Float64Array {
  const rules = {
    scale: scaleRule(),
    onWarning: option.custom<unknown>(undefined, "a function", (value) => typeof value === "function"),
  };
  const scale =
    options === undefined
      ? "response"
      : resolveOptions<{ scale: Scale; onWarning: unknown }>(`${model.type}.predict`, rules, options).scale;
  return convert(model, linearPredictor(model.solution, encodeNewRows(model, data)), scale);
}
