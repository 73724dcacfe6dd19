// What a decision tree and a forest predict: the mean of the leaves that a row reaches.
import type { Features, PredictOptions, Schema } from "@ml/core";
import { checkPredictOptions, matchFeatures } from "@ml/core/authoring";
import type { Trees } from "../format/trees.js";
import { descentOf } from "./descent.js";
import { predictorOf } from "./predictor.js";

/** Gives the function from X to each row's mean value, or to its mean share of each class. `type` is the name that errors begin with. */
export function averagerOf(
  type: string,
  trees: Trees,
  schema: Schema,
): (X: Features, options?: PredictOptions) => Float64Array {
  const sum = { trees, schema, outputCount: trees.shares?.classCount ?? 1 };
  const descent = descentOf(sum, "values");
  const sumsOf = predictorOf(sum, () => descent);
  const treeCount = trees.roots.length;
  return (X, options) => {
    checkPredictOptions(type, options);
    const reader = matchFeatures(X, schema);
    const sums = sumsOf(reader);
    reader.reportUnseen(options?.onWarning);
    if (treeCount > 1) for (let place = 0; place < sums.length; place++) sums[place] /= treeCount;
    return sums;
  };
}
