import { minMaxScaler, pipeline, standardScaler } from "@ml/core";
import { knnClassifier } from "@ml/neighbors";
import { decisionPlot, scatterPlot } from "@ml/plot";
import { accuracy, trainTestSplit } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { penguins } from "../samples/penguins.js";

const scalers = {
  none: standardScaler({ withMean: false, withStd: false }),
  standard: standardScaler(),
  minMax: minMaxScaler(),
};

export type Settings = { scaler: keyof typeof scalers; testSize: number; seed: number };

export function run({ scaler, testSize, seed }: Settings, { half }: Sizes): Outcome {
  const X = penguins.select("billLength", "mass");
  const y = penguins.column("species");
  const { XTrain, XTest, yTrain, yTest, testRows } = trainTestSplit(X, y, { testSize, seed });

  // In a pipeline, the scaler learns from the training rows alone.
  const model = pipeline({ scale: scalers[scaler], classify: knnClassifier() }).fit(XTrain, yTrain);
  const scaled = model.steps.scale.transform(X);

  return {
    figures: {
      "Training rows": XTrain.rowCount,
      "Test rows": XTest.rowCount,
      "Test accuracy": accuracy(yTest, model.predict(XTest)),
    },
    charts: [
      scatterPlot(scaled.column(0), scaled.column(1), {
        title: "The split, in the units that the model sees",
        groups: Array.from(y, (_, row) => (testRows.includes(row) ? "test" : "training")),
        xLabel: "billLength",
        yLabel: "mass",
        ...half,
      }),
      decisionPlot(model, XTest, yTest, { title: "Predictions, and the test rows", ...half }),
    ],
  };
}
