export { type GradientBoostingClassifierModel, gradientBoostingClassifier } from "./boosting/classifier.js";
export type { GradientBoostingModel } from "./boosting/model.js";
export type {
  GradientBoostingClassifierOptions,
  GradientBoostingOptions,
  GradientBoostingRegressorOptions,
} from "./boosting/options.js";
export { type GradientBoostingRegressorModel, gradientBoostingRegressor } from "./boosting/regressor.js";
