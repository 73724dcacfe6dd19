export {
  boostedClassifier,
  type GradientBoostingClassifierModel,
  gradientBoostingClassifier,
} from "./boosting/classifier.js";
export { type Boosted, type GradientBoostingModel, unpackBoosted } from "./boosting/model.js";
export type {
  GradientBoostingClassifierOptions,
  GradientBoostingOptions,
  GradientBoostingRegressorOptions,
} from "./boosting/options.js";
export { type Recoding, recodedSchema } from "./boosting/recoding.js";
export {
  type BoostingLink,
  boostedRegressor,
  type GradientBoostingRegressorModel,
  gradientBoostingRegressor,
} from "./boosting/regressor.js";
export {
  extraTreesClassifier,
  extraTreesClassifierPredictor,
  type ForestClassifierModel,
  randomForestClassifier,
  randomForestClassifierPredictor,
} from "./forest/classifiers.js";
export type { ForestModel } from "./forest/forest.js";
export type { ForestClassifierOptions, ForestOptions, ForestRegressorOptions } from "./forest/options.js";
export {
  extraTreesRegressor,
  extraTreesRegressorPredictor,
  type ForestRegressorModel,
  randomForestRegressor,
  randomForestRegressorPredictor,
} from "./forest/regressors.js";
export {
  type AdaBoostClassifierModel,
  type AdaBoostClassifierOptions,
  type AdaBoostRegressorModel,
  type AdaBoostRegressorOptions,
  adaBoostClassifier,
  adaBoostRegressor,
} from "./meta/adaBoost.js";
export {
  type BaggingClassifierModel,
  type BaggingOptions,
  type BaggingRegressorModel,
  baggingClassifier,
  baggingRegressor,
} from "./meta/bagging.js";
export {
  type StackingClassifierModel,
  type StackingOptions,
  type StackingRegressorModel,
  stackingClassifier,
  stackingRegressor,
} from "./meta/stacking.js";
export {
  type VotingClassifierModel,
  type VotingClassifierOptions,
  type VotingRegressorModel,
  type VotingRegressorOptions,
  votingClassifier,
  votingRegressor,
} from "./meta/voting.js";
