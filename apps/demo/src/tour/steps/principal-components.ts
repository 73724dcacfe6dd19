import { pipeline } from "@ml/core";
import { pca } from "@ml/pca";
import { biplot, confusionPlot, correlationCircle, screePlot } from "@ml/plot";
import { svc } from "@ml/svm";
import { accuracy, confusionMatrix, trainTestSplit } from "@ml/validation";
import type { Outcome, Widths } from "../outcome.js";
import { iris } from "../samples/iris.js";

export type Settings = { nComponents: number; scale: boolean };

export function run({ nComponents, scale }: Settings, { half }: Widths): Outcome {
  const split = trainTestSplit(iris.drop("species"), iris.column("species"), { testSize: 0.4 });
  const { XTrain, XTest, yTrain, yTest } = split;

  const model = pipeline({ reduce: pca({ nComponents, scale }), classify: svc() }).fit(XTrain, yTrain);
  const predicted = model.predict(XTest);

  // The charts show components that the classifier may not have been given.
  const summary = pca({ scale }).fit(XTrain).summary(XTrain);

  return {
    figures: {
      "Share of variance kept": summary.eigenvalues[nComponents - 1].cumulativePercent / 100,
      "Test accuracy": accuracy(yTest, predicted),
    },
    charts: [
      biplot(summary, { groups: yTrain, width: half }),
      confusionPlot(confusionMatrix(yTest, predicted), { title: "The test rows", width: half }),
      screePlot(summary, { width: half }),
      correlationCircle(summary, { width: half }),
    ],
  };
}
