export { FormulaError } from "../formula/formulaError.js";
export { formulaColumns } from "../formula/parse.js";
export type { Data } from "../formula/readColumns.js";
export type { DropTest, TermTest } from "./anova.js";
export { anova, type ModelComparison } from "./compare.js";
export type { ErrorKind } from "./covariance.js";
export type { RowDiagnostics } from "./diagnostics.js";
export type { FamilyName } from "./families.js";
export type { Inflation } from "./inflation.js";
export type {
  CoefficientInterval,
  CoefficientIntervalOptions,
  RowInterval,
  RowIntervalOptions,
} from "./intervals.js";
export {
  type FormulaClassifierModel,
  type FormulaClassifierOptions,
  type FormulaRegressorModel,
  type FormulaRegressorOptions,
  formulaClassifier,
  formulaRegressor,
} from "./learners.js";
export type { LinkName } from "./links.js";
export type { FormulaModel, GlmModel, LmModel, SummaryOptions } from "./model.js";
export type { FormulaPredictOptions, Scale } from "./predict.js";
export type { Printed } from "./printTables.js";
export type { GlmOptions, LmOptions } from "./problem.js";
export { glm, lm } from "./regression.js";
export type { ResidualType } from "./residuals.js";
export { type FormulaPredictor, glmPredictor, lmPredictor } from "./saving.js";
export {
  backwardElimination,
  type EliminationOptions,
  type Selection,
  type SelectionStep,
  type StepwiseOptions,
  stepwise,
} from "./selection.js";
export type { Coefficient, GlmSummary, LmSummary } from "./summary.js";
