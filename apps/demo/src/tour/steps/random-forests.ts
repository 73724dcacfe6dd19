import { randomForestRegressor } from "@ml/ensemble";
import { importancePlot, predictionPlot } from "@ml/plot";
import { r2, trainTestSplit } from "@ml/validation";
import type { Outcome, Widths } from "../outcome.js";
import { cars } from "../samples/cars.js";

export type Settings = { nEstimators: number; columnsTried: number; minSamplesLeaf: number };

export function run({ nEstimators, columnsTried, minSamplesLeaf }: Settings, { half }: Widths): Outcome {
  const { XTrain, XTest, yTrain, yTest } = trainTestSplit(cars.drop("mpg"), cars.column("mpg"));

  const maxFeatures = columnsTried / XTrain.columnNames.length;
  const learner = randomForestRegressor({ nEstimators, maxFeatures, minSamplesLeaf, oobScore: true });
  const model = learner.fit(XTrain, yTrain);
  const predicted = model.predict(XTest);

  return {
    figures: { "Out-of-bag R²": model.oobScore, "Test R²": r2(yTest, predicted) },
    charts: [
      predictionPlot(yTest, predicted, { title: "Miles per gallon of the test cars", width: half }),
      importancePlot(model, { width: half }),
    ],
    warnings: model.warnings,
  };
}
