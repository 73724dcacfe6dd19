import { pipeline, standardScaler } from "@ml/core";
import { logisticRegression } from "@ml/linear";
import { knnClassifier } from "@ml/neighbors";
import { confusionPlot, foldPlot } from "@ml/plot";
import { decisionTreeClassifier } from "@ml/tree";
import { crossValidate, stratifiedKFold } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { penguins } from "../samples/penguins.js";

const learners = {
  tree: decisionTreeClassifier(),
  neighbours: pipeline({ scale: standardScaler(), classify: knnClassifier() }),
  logistic: pipeline({ scale: standardScaler(), classify: logisticRegression() }),
};

export type Settings = { learner: keyof typeof learners; folds: number; repeats: number };

export async function run({ learner, folds, repeats }: Settings, { half }: Sizes): Promise<Outcome> {
  const result = await crossValidate(learners[learner], penguins.drop("sex"), penguins.column("sex"), {
    cv: stratifiedKFold({ folds, repeats }),
    scoring: "accuracy",
    returnTrainScore: true,
  });

  return {
    figures: {
      "Held-out accuracy": result.mean.accuracy,
      "Deviation between folds": result.sd.accuracy,
      "Training accuracy": result.train?.mean.accuracy ?? null,
    },
    charts: [
      foldPlot(result, half),
      ...(result.confusionMatrix ? [confusionPlot(result.confusionMatrix, half)] : []),
    ],
    warnings: result.warnings,
  };
}
