export { alignToSchema, columnTypesOf } from "./columns/alignToSchema.js";
export type { LeftOutColumn } from "./columns/chooseFeatures.js";
export { countsRows, identifierReason } from "./columns/identifiers.js";
export * from "./exploring/index.js";
export { defaultFamily, type ModelFamily, modelFamilies } from "./families.js";
export { allModelTypes, loadAnyModel } from "./loadAnyModel.js";
export { type PlanOptions, planTraining, type TrainingPlan } from "./training/planTraining.js";
export type { HeldOutScores, MetricName, Score } from "./training/scoreHeldOut.js";
export {
  type Importance,
  type TrainedModel,
  type TrainingProgress,
  type TrainingReport,
  type TrainOptions,
  trainModel,
} from "./training/trainModel.js";
