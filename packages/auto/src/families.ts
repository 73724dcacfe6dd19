import type { Classifier, Regressor } from "@ml/core";
import { describeValue } from "@ml/core/authoring";
import {
  adaBoostClassifier,
  adaBoostRegressor,
  baggingClassifier,
  baggingRegressor,
  extraTreesClassifier,
  extraTreesRegressor,
  gradientBoostingClassifier,
  gradientBoostingRegressor,
  randomForestClassifier,
  randomForestRegressor,
  stackingClassifier,
  stackingRegressor,
  votingClassifier,
  votingRegressor,
} from "@ml/ensemble";
import { decisionTreeClassifier, decisionTreeRegressor } from "@ml/tree";

/** The learners of one method, for classes and for numbers. */
export interface ModelFamily {
  /** In kebab case. */
  readonly name: string;
  readonly classification: (options?: object) => Classifier;
  readonly regression: (options?: object) => Regressor;
}

export const defaultFamily = "gradient-boosting";

function family(
  name: string,
  classification: ModelFamily["classification"],
  regression: ModelFamily["regression"],
  defaults?: { classification(): object; regression(): object },
): ModelFamily {
  return {
    name,
    classification: (options) => classification({ ...defaults?.classification(), ...options }),
    regression: (options) => regression({ ...defaults?.regression(), ...options }),
  };
}

const classifiers = () => ({
  boosting: gradientBoostingClassifier(),
  forest: randomForestClassifier(),
  extraTrees: extraTreesClassifier(),
});
const regressors = () => ({
  boosting: gradientBoostingRegressor(),
  forest: randomForestRegressor(),
  extraTrees: extraTreesRegressor(),
});
/** The members have done the hard part, so what combines them is kept simple. */
const COMBINER = { nEstimators: 100, maxDepth: 2 };

export const modelFamilies: readonly ModelFamily[] = [
  family("gradient-boosting", gradientBoostingClassifier, gradientBoostingRegressor),
  family("decision-tree", decisionTreeClassifier, decisionTreeRegressor),
  family("random-forest", randomForestClassifier, randomForestRegressor),
  family("extra-trees", extraTreesClassifier, extraTreesRegressor),
  family("bagging", baggingClassifier, baggingRegressor),
  family("ada-boost", adaBoostClassifier, adaBoostRegressor),
  family("voting", votingClassifier, votingRegressor, {
    classification: () => ({ estimators: classifiers(), voting: "soft" }),
    regression: () => ({ estimators: regressors() }),
  }),
  family("stacking", stackingClassifier, stackingRegressor, {
    classification: () => ({
      estimators: classifiers(),
      finalEstimator: gradientBoostingClassifier(COMBINER),
    }),
    regression: () => ({ estimators: regressors(), finalEstimator: gradientBoostingRegressor(COMBINER) }),
  }),
];

/** Hyphens and letter case do not matter: "adaboost" is "ada-boost". */
export function findFamily(name: string): ModelFamily {
  const plain = (text: string) => text.replaceAll("-", "").toLowerCase();
  const found = modelFamilies.find((known) => plain(known.name) === plain(name));
  if (found) return found;
  const names = modelFamilies.map((known) => known.name).join(", ");
  throw new RangeError(`There is no model ${describeValue(name)}. The models are: ${names}.`);
}
