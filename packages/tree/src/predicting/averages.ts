// What a decision tree and a forest predict: the mean of the leaves that a row reaches.
import {
  type ClassifierModel,
  type Features,
  type Label,
  Matrix,
  type PredictOptions,
  type Schema,
} from "@ml/core";
import { checkPredictOptions, classSchema, likeliestClasses, matchFeatures } from "@ml/core/authoring";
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
    for (let place = 0; place < sums.length; place++) sums[place] /= treeCount;
    return sums;
  };
}

/** A classifier's members, from the function that gives its probabilities. */
export function classifierMembers<Class extends Label>(
  classes: readonly Class[],
  probabilities: RowFunction,
): Pick<ClassifierModel<Class>, "task" | "classes" | "predict" | "predictProba"> {
  const schema = classSchema(classes);
  return {
    task: "classification",
    classes: Object.freeze(classes),
    predict: (X, options) => likeliestClasses(probabilities(X, options), classes),
    predictProba(X, options) {
      const data = probabilities(X, options);
      return new Matrix(data, [data.length / classes.length, classes.length], schema);
    },
  };
}
