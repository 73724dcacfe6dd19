import { findFamily } from "../families/catalog.js";
import { learnerFor } from "../families/family.js";
import { splitForScoring } from "../training/finishTraining.js";
import type { TrainingPlan } from "../training/planTraining.js";
import type { TrainedModel, TrainingReport } from "../training/report.js";
import { scoreHeldOut } from "../training/scoreHeldOut.js";
import type { HeldOutFit } from "./heldOut.js";

type Fit = (X: TrainingPlan["X"], y: TrainingPlan["y"]) => TrainedModel["model"];

/**
 * The final model has seen every row, so curves on held-out rows need the fit that was scored. Splits and fits
 * are seeded, and so can be repeated. Undefined if the repeat does not give the report's own scores.
 */
export function repeatHeldOutFit(plan: TrainingPlan, report: TrainingReport): HeldOutFit | undefined {
  const { heldOut, seed, task, learnerOptions } = report;
  const split = heldOut && splitForScoring(plan, { testSize: heldOut.testRowCount, seed });
  if (!split) return undefined;
  const learner = learnerFor(findFamily(report.model), task, learnerOptions, seed);
  const model = (learner.fit as Fit)(split.XTrain, split.yTrain);
  const isSame = scoreHeldOut(model, split).scores.every(
    (score, place) => score.model === heldOut.scores[place].model,
  );
  return isSame ? { model, X: split.XTest, y: split.yTest } : undefined;
}
