import type { Classifier, ModelType, Regressor } from "@ml/core";
import { describeValue } from "@ml/core/authoring";
import { gradientBoostingClassifier, gradientBoostingRegressor } from "@ml/ensemble";

/** The learners of one method, for classes and for numbers. */
export interface ModelFamily {
  /** In kebab case. */
  readonly name: string;
  readonly classification: (options?: object) => Classifier;
  readonly regression: (options?: object) => Regressor;
  /** What loading its saved models needs, besides the types of core. */
  readonly modelTypes: readonly ModelType[];
}

export const defaultFamily = "gradient-boosting";

export const modelFamilies: readonly ModelFamily[] = [
  {
    name: "gradient-boosting",
    classification: gradientBoostingClassifier,
    regression: gradientBoostingRegressor,
    modelTypes: [gradientBoostingClassifier, gradientBoostingRegressor],
  },
];

export function findFamily(name: string): ModelFamily {
  const family = modelFamilies.find((known) => known.name === name);
  if (family) return family;
  const names = modelFamilies.map((known) => known.name).join(", ");
  throw new RangeError(`There is no model ${describeValue(name)}. The models are: ${names}.`);
}
