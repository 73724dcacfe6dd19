import { type ClassifierModel, type Features, type Label, Matrix, type Schema } from "@ml/core";
import { classSchema, matchFeatures, saveModel } from "@ml/core/authoring";

export const SOLE_CLASS = { type: "soleClass", formatVersion: 1 };

/** Stands in for a member whose sample had one class, which classifiers refuse to fit. */
export function soleClassModel(schema: Schema, label: Label): ClassifierModel {
  const classes = Object.freeze([label]);
  const predict = (X: Features) => new Array<Label>(matchFeatures(X, schema).rowCount).fill(label);
  return Object.freeze({
    type: SOLE_CLASS.type,
    task: "classification",
    schema,
    classes,
    warnings: Object.freeze([]),
    predict,
    predictProba(X: Features): Matrix {
      const { length } = predict(X);
      return new Matrix(new Float64Array(length).fill(1), [length, 1], classSchema(classes));
    },
    toJSON: () => saveModel(SOLE_CLASS, { classes }),
  });
}
