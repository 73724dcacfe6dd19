export {
  type CrossValidateOptions,
  type CrossValidation,
  crossValidate,
  type FoldRow,
  type ModelOf,
} from "./evaluation/crossValidate.js";
export type { EvaluationOptions, Predictor, SearchProgress } from "./evaluation/options.js";
export type { ScoreSummary } from "./evaluation/summary.js";
export type { Dataset } from "./execution/dataset.js";
export {
  type Executor,
  type FoldTask,
  failedTask,
  type Host,
  type Job,
  type RunControl,
  type Session,
  type TaskResult,
} from "./execution/job.js";
export { jobId } from "./execution/jobId.js";
export type { LearnerDescription, LearnerLookup } from "./execution/learnerDescription.js";
export { serialExecutor } from "./execution/serialExecutor.js";
export { taskRunner } from "./execution/taskRunner.js";
export { threadExecutor } from "./execution/threadExecutor.js";
export { guessTask, type PredictionTask, type TaskGuess } from "./guessTask.js";
export {
  type LearningCurve,
  type LearningCurveOptions,
  type LearningCurveRow,
  learningCurve,
} from "./inspection/learningCurve.js";
export {
  type DependenceRow,
  type PartialDependenceOptions,
  partialDependence,
} from "./inspection/partialDependence.js";
export {
  type ImportanceRow,
  type PermutationImportanceOptions,
  permutationImportance,
} from "./inspection/permutationImportance.js";
export { accuracy, balancedAccuracy, kappa, mcc } from "./metrics/agreement.js";
export type { ClassScores } from "./metrics/classScores.js";
export {
  type ConfusionMatrix,
  confusionMatrix,
  type ResampledConfusionMatrix,
} from "./metrics/confusionMatrix.js";
export {
  type AreaOptions,
  averagePrecision,
  type CurveOptions,
  type PrecisionRecallPoint,
  precisionRecallCurve,
  type RocPoint,
  rocAuc,
  rocCurve,
} from "./metrics/curves.js";
export type { ClassMetricOptions, MetricOptions } from "./metrics/inputs.js";
export {
  type AveragedMetricOptions,
  type ClassReportOptions,
  type ClassReportRow,
  classificationReport,
  f1,
  precision,
  recall,
} from "./metrics/precisionRecall.js";
export { brier, logLoss } from "./metrics/probabilityLosses.js";
export { mae, mape, r2, rmse } from "./metrics/regression.js";
export type { MetricName } from "./scoring/namedMetrics.js";
export type { CustomMetric, Metric, Scoring } from "./scoring/scoring.js";
export type { Candidate } from "./search/candidates.js";
export { type Distribution, logUniform, uniform, uniformInteger } from "./search/distributions.js";
export type { Grid, Params, Space } from "./search/grid.js";
export { type HalvingOptions, halvingGridSearch, halvingRandomSearch } from "./search/halving.js";
export type { ResultRow, Search } from "./search/result.js";
export {
  compareLearners,
  gridSearch,
  type RandomSearchOptions,
  randomSearch,
  type SearchOptions,
} from "./search/searches.js";
export { groupKFold, leaveOneGroupOut } from "./splitting/groupKFold.js";
export { type KFoldOptions, kFold, leaveOneOut, stratifiedKFold } from "./splitting/kFold.js";
export {
  type BootstrapOptions,
  bootstrap,
  type ShuffleSplitOptions,
  shuffleSplit,
} from "./splitting/randomSplits.js";
export type { Fold, Splitter } from "./splitting/splitter.js";
export type { RowsOf } from "./splitting/takeRows.js";
export { type TimeSeriesSplitOptions, timeSeriesSplit } from "./splitting/timeSeriesSplit.js";
export {
  type Split,
  type SplitOptions,
  type SupervisedSplit,
  trainTestSplit,
} from "./splitting/trainTestSplit.js";
