import { pipeline } from "@ml/core";
import { pca } from "@ml/pca";
import { biplot, confusionPlot, decisionPlot, histogram, screePlot } from "@ml/plot";
import { svc } from "@ml/svm";
import { accuracy, confusionMatrix, trainTestSplit } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { iris } from "../samples/iris.js";

export type Settings = { nComponents: number; scale: boolean };

export function run({ nComponents, scale }: Settings, { half }: Sizes): Outcome {
  const split = trainTestSplit(iris.drop("species"), iris.column("species"), { testSize: 0.4 });
  const { XTrain, XTest, yTrain, yTest } = split;

  const model = pipeline({ reduce: pca({ nComponents, scale }), classify: svc() }).fit(XTrain, yTrain);
  const predicted = model.predict(XTest);
  const scores = model.steps.reduce.transform(XTrain);

  // The biplot and the scree plot also show components that the classifier was not given.
  const summary = pca({ scale }).fit(XTrain).summary(XTrain);

  return {
    figures: {
      "Share of variance kept": summary.eigenvalues[nComponents - 1].cumulativePercent / 100,
      "Test accuracy": accuracy(yTest, predicted),
    },
    charts: [
      nComponents > 1
        ? decisionPlot(model.steps.classify, scores, yTrain, half)
        : histogram(scores.column(0), { title: "All that the classifier sees", xLabel: "PC1", ...half }),
      confusionPlot(confusionMatrix(yTest, predicted), { title: "The test rows", ...half }),
      biplot(summary, { groups: yTrain, width: half.width }),
      screePlot(summary, half),
    ],
  };
}
