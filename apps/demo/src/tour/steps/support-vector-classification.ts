import { decisionPlot, scatterPlot } from "@ml/plot";
import { svc } from "@ml/svm";
import { accuracy, trainTestSplit } from "@ml/validation";
import type { Outcome, Widths } from "../outcome.js";
import { moons } from "../samples/moons.js";

export type Settings = { kernel: "rbf" | "linear"; C: number; gamma: number };

export function run({ kernel, C, gamma }: Settings, { half }: Widths): Outcome {
  const { X, y } = moons({ rows: 800, noise: 0.25 });
  const { XTrain, XTest, yTrain, yTest } = trainTestSplit(X, y, { testSize: 0.75 });

  const model = svc({ kernel, C, gamma }).fit(XTrain, yTrain);
  const groups = yTrain.map((_, row) => (model.supportRows.includes(row) ? "support vector" : "other row"));

  return {
    figures: {
      "Support vectors": model.supportVectorCount,
      "Training accuracy": accuracy(yTrain, model.predict(XTrain)),
      "Test accuracy": accuracy(yTest, model.predict(XTest)),
    },
    charts: [
      decisionPlot(model, XTrain, yTrain, { width: half }),
      scatterPlot(XTrain.column("x1"), XTrain.column("x2"), {
        title: "The rows that hold the boundary",
        groups,
        xLabel: "x1",
        yLabel: "x2",
        width: half,
      }),
    ],
    warnings: model.warnings,
  };
}
