export type { LinearModel } from "./learners/linearModel.js";
export {
  type LogisticConvergence,
  type LogisticRegressionModel,
  type LogisticRegressionOptions,
  logisticRegression,
} from "./learners/logisticRegression.js";
export type {
  ElasticNetOptions,
  ElasticNetPathOptions,
  LassoOptions,
  LassoPathOptions,
  LinearRegressionOptions,
  RidgeOptions,
  RidgePathOptions,
} from "./learners/options.js";
export { elasticNetPath, lassoPath, type Path, type PathStep, ridgePath } from "./learners/path.js";
export type { LinearRegressorModel } from "./learners/regressorModel.js";
export { elasticNet, lasso, linearRegression, ridge } from "./learners/regressors.js";
export type { AlphaScore } from "./solvers/crossValidation.js";
export * from "./statistics/index.js";
