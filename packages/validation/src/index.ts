export { guessTask, type PredictionTask, type TaskGuess } from "./guessTask.js";
export { accuracy } from "./metrics/accuracy.js";
export type { ClassScores } from "./metrics/classScores.js";
export { type ConfusionMatrix, confusionMatrix } from "./metrics/confusionMatrix.js";
export type { ClassMetricOptions, MetricOptions } from "./metrics/inputs.js";
export { logLoss } from "./metrics/logLoss.js";
export { r2, rmse } from "./metrics/regression.js";
export { type RocAucOptions, rocAuc } from "./metrics/rocAuc.js";
export type { RowsOf } from "./splitting/takeRows.js";
export {
  type Split,
  type SplitOptions,
  type SupervisedSplit,
  trainTestSplit,
} from "./splitting/trainTestSplit.js";
