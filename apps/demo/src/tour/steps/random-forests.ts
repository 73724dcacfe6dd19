import { randomForestRegressor } from "@ml/ensemble";
import { importancePlot, predictionPlot } from "@ml/plot";
import { r2, trainTestSplit } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { cars } from "../samples/cars.js";

export type Settings = { nEstimators: number; columnsTried: number; minSamplesLeaf: number };

export function run({ nEstimators, columnsTried, minSamplesLeaf }: Settings, { half }: Sizes): Outcome {
  const { XTrain, XTest, yTrain, yTest } = trainTestSplit(cars.drop("mpg"), cars.column("mpg"));

  const maxFeatures = columnsTried / XTrain.columnNames.length;
  const learner = randomForestRegressor({ nEstimators, maxFeatures, minSamplesLeaf, oobScore: true });
  const model = learner.fit(XTrain, yTrain);
  const predicted = model.predict(XTest);

  return {
    figures: { "Out-of-bag R²": model.oobScore, "Test R²": r2(yTest, predicted) },
    charts: [
      predictionPlot(yTest, predicted, { title: "Miles per gallon of the test cars", ...half }),
      importancePlot(model, half),
    ],
    warnings: model.warnings,
  };
}
