import { decisionPlot, tuningHeatMap } from "@ml/plot";
import { svc } from "@ml/svm";
import { accuracy, gridSearch, trainTestSplit } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { moons } from "../samples/moons.js";

export type Settings = { size: number; folds: number; noise: number };

export async function run({ size, folds, noise }: Settings, { half }: Sizes): Promise<Outcome> {
  const { X, y } = moons({ rows: 800, noise });
  const { XTrain, XTest, yTrain, yTest } = trainTestSplit(X, y, { testSize: 0.75 });

  // Values from 0.01 to 100, each the same multiple of the one before, to two digits.
  const values = Array.from({ length: size }, (_, i) =>
    Number((10 ** ((4 * i) / (size - 1) - 2)).toPrecision(2)),
  );
  const grid = { C: values, gamma: values };
  const search = await gridSearch(svc({ probability: false }), grid, XTrain, yTrain, { cv: folds });

  return {
    figures: {
      "Best C and gamma": `${search.bestParams.C}, ${search.bestParams.gamma}`,
      "Accuracy over folds": search.bestScore,
      "Test accuracy": accuracy(yTest, search.bestModel.predict(XTest)),
    },
    charts: [
      tuningHeatMap(search, half),
      decisionPlot(search.bestModel, XTrain, yTrain, { title: "The winner's predictions", ...half }),
    ],
    warnings: search.warnings,
  };
}
