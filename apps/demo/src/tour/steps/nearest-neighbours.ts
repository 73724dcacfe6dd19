import { knnClassifier } from "@ml/neighbors";
import { decisionPlot, linePlot } from "@ml/plot";
import { accuracy, trainTestSplit } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { moons } from "../samples/moons.js";

export type Settings = { nNeighbors: number; weights: "uniform" | "distance"; noise: number };

export function run({ nNeighbors, weights, noise }: Settings, { half }: Sizes): Outcome {
  const { X, y } = moons({ rows: 800, noise });
  const { XTrain, XTest, yTrain, yTest } = trainTestSplit(X, y, { testSize: 0.75 });

  const learner = knnClassifier({ nNeighbors, weights });
  const model = learner.fit(XTrain, yTrain);

  const counts = [1, 3, 5, 9, 15, 25, 51, 101];
  const others = counts.map((k) => learner.with({ nNeighbors: k }).fit(XTrain, yTrain));
  const curves = {
    training: { x: counts, y: others.map((other) => accuracy(yTrain, other.predict(XTrain))) },
    test: { x: counts, y: others.map((other) => accuracy(yTest, other.predict(XTest))) },
  };

  return {
    figures: {
      "Training accuracy": accuracy(yTrain, model.predict(XTrain)),
      "Test accuracy": accuracy(yTest, model.predict(XTest)),
    },
    charts: [
      decisionPlot(model, XTrain, yTrain, half),
      linePlot(curves, { title: "Accuracy by k", xLabel: "k", yLabel: "accuracy", logX: true, ...half }),
    ],
  };
}
