import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import type { Features } from "@ml/core";
import { fromLightgbm, fromXgboost, type ImportedModel } from "../src/index.js";

export interface Source {
  readonly library: "xgboost" | "lightgbm";
  readonly name: string;
  readonly text: string;
  readonly options: object;
  readonly rows: (number | null)[][];
  /** What the library predicts. For two classes it may be only the second's probability. */
  readonly expected: number[];
  readonly labelsOnly?: true;
  readonly refused?: true;
  readonly contributions?: number[][];
  readonly gains?: number[];
}

const file = readFileSync(new URL("fixtures/sources.json.gz", import.meta.url));
export const sources: Source[] = JSON.parse(gunzipSync(file).toString()).cases;
export const supported = sources.filter(({ refused }) => !refused);
export const importers = { xgboost: fromXgboost, lightgbm: fromLightgbm };
export const quietly = { onWarning() {} };

export function sourceOf(library: Source["library"], name: string): Source {
  return sources.find((source) => source.library === library && source.name === name) as Source;
}

export function importSource({ library, text, options }: Source, more: object = {}): ImportedModel {
  return importers[library](text, { ...options, ...more });
}

export function outputsOf(model: ImportedModel, X: Features): Float64Array {
  return model.task === "regression" ? model.predict(X, quietly) : model.predictProba(X, quietly).data;
}

/** The greatest difference, relative to the expected value where that is above 1. */
export function worstError(actual: ArrayLike<number>, expected: ArrayLike<number>): number {
  if (actual.length !== expected.length || expected.length === 0) return Infinity;
  const errors = Array.from(expected, (value, place) =>
    Object.is(actual[place], value) ? 0 : Math.abs(actual[place] - value) / Math.max(1, Math.abs(value)),
  );
  return errors.reduce((worst, error) => Math.max(worst, error));
}
