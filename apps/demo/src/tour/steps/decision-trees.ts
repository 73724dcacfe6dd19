import { decisionPlot, linePlot, treePlot } from "@ml/plot";
import { decisionTreeClassifier } from "@ml/tree";
import { accuracy, trainTestSplit } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { penguins } from "../samples/penguins.js";

export type Settings = { maxDepth: number; minSamplesLeaf: number; criterion: "gini" | "entropy" };

export function run({ maxDepth, minSamplesLeaf, criterion }: Settings, { half, full }: Sizes): Outcome {
  const X = penguins.select("billLength", "flipperLength");
  const { XTrain, XTest, yTrain, yTest } = trainTestSplit(X, penguins.column("species"));

  const depths = [1, 2, 3, 4, 5, 6];
  const learner = decisionTreeClassifier({ minSamplesLeaf, criterion });
  const models = depths.map((depth) => learner.with({ maxDepth: depth }).fit(XTrain, yTrain));
  const training = { x: depths, y: models.map((tree) => accuracy(yTrain, tree.predict(XTrain))) };
  const test = { x: depths, y: models.map((tree) => accuracy(yTest, tree.predict(XTest))) };
  const model = models[maxDepth - 1];

  return {
    figures: {
      Leaves: model.leafCount,
      "Training accuracy": training.y[maxDepth - 1],
      "Test accuracy": test.y[maxDepth - 1],
    },
    charts: [
      decisionPlot(model, XTrain, yTrain, half),
      linePlot(
        { training, test },
        { title: "Accuracy by depth", xLabel: "depth", yLabel: "accuracy", ...half },
      ),
      treePlot(model, full),
    ],
    printout: String(model),
    warnings: model.warnings,
  };
}
