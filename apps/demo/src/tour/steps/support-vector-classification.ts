import { decisionPlot } from "@ml/plot";
import { svc } from "@ml/svm";
import { accuracy, trainTestSplit } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { moons } from "../samples/moons.js";

export type Settings = { kernel: "rbf" | "linear"; C: number; gamma: number };

export function run({ kernel, C, gamma }: Settings, { half }: Sizes): Outcome {
  const { X, y } = moons({ rows: 800, noise: 0.25 });
  const { XTrain, XTest, yTrain, yTest } = trainTestSplit(X, y, { testSize: 0.75 });

  const model = svc({ kernel, C, gamma }).fit(XTrain, yTrain);
  const supportClasses = Array.from(model.supportRows, (row) => yTrain[row]);

  return {
    figures: {
      "Support vectors": model.supportVectorCount,
      "Training accuracy": accuracy(yTrain, model.predict(XTrain)),
      "Test accuracy": accuracy(yTest, model.predict(XTest)),
    },
    charts: [
      decisionPlot(model, XTrain, yTrain, half),
      decisionPlot(model, model.supportVectors, supportClasses, {
        title: "The support vectors alone",
        ...half,
      }),
    ],
    warnings: model.warnings,
  };
}
