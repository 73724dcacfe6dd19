import {
  type AnyModel,
  imputer,
  loadModel,
  type ModelType,
  minMaxScaler,
  oneHotEncoder,
  ordinalEncoder,
  pipeline,
  polynomialFeatures,
  standardScaler,
} from "@ml/core";
import { modelFamilies } from "./families.js";

/** Loads what `JSON.stringify(model)` wrote, whatever its type. Its `task` tells what it can do. */
export function loadAnyModel(saved: string | object): AnyModel {
  const types: ModelType[] = [
    pipeline,
    imputer,
    standardScaler,
    minMaxScaler,
    oneHotEncoder,
    ordinalEncoder,
    polynomialFeatures,
    ...modelFamilies.flatMap((family) => family.modelTypes),
  ];
  return loadModel(saved, types);
}
