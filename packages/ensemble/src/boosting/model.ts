// What the boosting regressor and classifier have in common once fitted.

import type { Features, Model, PredictOptions, SavedModel, Schema } from "@ml/core";
import {
  frozenCopy,
  packArray,
  parseSaved,
  requireSound,
  savedArray,
  savedNumber,
  savedSchema,
  savedWarnings,
} from "@ml/core/authoring";
import { onFeatures, packTrees, type Shap, shapOf, TreePredictor, type Trees, unpackTrees } from "@ml/tree";
import * as v from "valibot";

/** The result of boosting. Tree `t` adds to output `t % baselines.length`. */
export interface Boosted {
  readonly schema: Schema;
  readonly trees: Trees;
  readonly baselines: readonly number[];
  readonly featureImportances: readonly number[];
  readonly trainingLoss: readonly number[];
  readonly validationLoss: readonly number[];
  readonly warnings: readonly string[];
}

export interface GradientBoostingModel extends Model {
  /** The rounds that the model uses: after early stopping, those up to the best. */
  readonly nEstimators: number;
  /** Each column's share of the gain of all splits, in the order of `schema.columns`. */
  readonly featureImportances: readonly number[];
  /** The mean loss after each round that ran. `validation` is empty if there was no validation set. */
  readonly lossHistory: { readonly training: readonly number[]; readonly validation: readonly number[] };
  /**
   * Each column's part in each row's score, before the link function: one result for regression, or one
   * for each class. With two classes, each has its own log-odds.
   */
  readonly shap: Shap;
}

export function describeBoosted(boosted: Boosted): Omit<GradientBoostingModel, "type" | "task" | "toJSON"> {
  const { schema, trees, baselines, featureImportances, trainingLoss, validationLoss, warnings } = boosted;
  const lossHistory = { training: trainingLoss, validation: validationLoss };
  return {
    schema,
    nEstimators: trees.roots.length / baselines.length,
    ...frozenCopy({ featureImportances, lossHistory, warnings }),
    shap: shapOf({ trees, schema, outputCount: baselines.length, baselines, averaged: false }),
  };
}

/** Gives the function from X to each row's outputs, before any link function. */
export function scorerOf(
  type: string,
  { schema, trees, baselines }: Boosted,
): (X: Features, options?: PredictOptions) => Float64Array {
  const sumsOf = onFeatures(type, new TreePredictor(trees, schema, baselines.length));
  const offsets = Float64Array.from(baselines);
  return (X, options) => {
    const scores = sumsOf(X, options);
    for (let place = 0; place < scores.length; ) {
      for (let output = 0; output < offsets.length; output++) scores[place++] += offsets[output];
    }
    return scores;
  };
}

export function packBoosted(boosted: Boosted): object {
  return {
    schema: boosted.schema,
    baselines: [...boosted.baselines],
    trees: packTrees(boosted.trees),
    featureImportances: [...boosted.featureImportances],
    trainingLoss: packArray(Float64Array.from(boosted.trainingLoss)),
    validationLoss: packArray(Float64Array.from(boosted.validationLoss)),
    warnings: [...boosted.warnings],
  };
}

export function unpackBoosted(saved: SavedModel, outputCount: number): Boosted {
  const fields = parseSaved(saved, {
    schema: savedSchema(),
    baselines: v.pipe(v.array(savedNumber()), v.length(outputCount)),
    featureImportances: v.array(savedNumber()),
    trainingLoss: savedArray(Float64Array),
    validationLoss: savedArray(Float64Array),
    warnings: savedWarnings(),
  });
  const trees = unpackTrees(saved.trees, fields.schema);
  requireSound(trees.roots.length % outputCount === 0, "its last round lacks some trees");
  return {
    ...fields,
    trees,
    trainingLoss: [...fields.trainingLoss],
    validationLoss: [...fields.validationLoss],
  };
}
