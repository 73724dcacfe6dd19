import { decisionPlot, importancePlot, treePlot } from "@ml/plot";
import { decisionTreeClassifier } from "@ml/tree";
import { accuracy, trainTestSplit } from "@ml/validation";
import type { Outcome, Widths } from "../outcome.js";
import { penguins } from "../samples/penguins.js";

export type Settings = { maxDepth: number; minSamplesLeaf: number; criterion: "gini" | "entropy" };

export function run({ maxDepth, minSamplesLeaf, criterion }: Settings, { half, full }: Widths): Outcome {
  const X = penguins.select("billLength", "flipperLength");
  const { XTrain, XTest, yTrain, yTest } = trainTestSplit(X, penguins.column("species"));

  const model = decisionTreeClassifier({ maxDepth, minSamplesLeaf, criterion }).fit(XTrain, yTrain);

  return {
    figures: {
      Leaves: model.leafCount,
      "Training accuracy": accuracy(yTrain, model.predict(XTrain)),
      "Test accuracy": accuracy(yTest, model.predict(XTest)),
    },
    charts: [
      decisionPlot(model, XTrain, yTrain, { width: half }),
      importancePlot(model, { width: half }),
      treePlot(model, { width: full }),
    ],
    printout: String(model),
    warnings: model.warnings,
  };
}
