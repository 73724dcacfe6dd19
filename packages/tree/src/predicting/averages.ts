// What a decision tree and a forest predict: the mean of the leaves that a row reaches.
import type { Features, PredictOptions, Schema } from "@ml/core";
import { checkPredictOptions, matchFeatures } from "@ml/core/authoring";
import type { Trees } from "../format/trees.js";
import { TreePredictor } from "./predictor.js";

type RowFunction = (X: Features, options?: PredictOptions) => Float64Array;

/** Gives the function from X to a predictor's outputs. `type` is the name that errors begin with. */
export function onFeatures(type: string, predictor: TreePredictor): RowFunction {
  return (X, options) => {
    checkPredictOptions(type, options);
    const reader = matchFeatures(X, predictor.schema);
    const sums = predictor.sum(reader);
    reader.reportUnseen(options?.onWarning);
    return sums;
  };
}

/** Gives the function from X to each row's mean value, or to its mean share of each class. */
export function averagerOf(type: string, trees: Trees, schema: Schema): RowFunction {
  const sumsOf = onFeatures(type, new TreePredictor(trees, schema, trees.shares?.classCount ?? 1, "values"));
  const treeCount = trees.roots.length;
  return (X, options) => {
    const sums = sumsOf(X, options);
    if (treeCount > 1) for (let place = 0; place < sums.length; place++) sums[place] /= treeCount;
    return sums;
  };
}
