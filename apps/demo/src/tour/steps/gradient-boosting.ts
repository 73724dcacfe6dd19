import { gradientBoostingRegressor } from "@ml/ensemble";
import { fitPlot, lossPlot } from "@ml/plot";
import { rmse } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { wave } from "../samples/wave.js";

export type Settings = { nEstimators: number; learningRate: number; maxDepth: number };

export function run({ nEstimators, learningRate, maxDepth }: Settings, { half }: Sizes): Outcome {
  const { X, y } = wave({ rows: 150, seed: 1 });
  const validation = wave({ rows: 500, seed: 2 });

  // Early stopping would end at the lowest validation loss. It is off, to show what comes after.
  const options = { nEstimators, learningRate, maxDepth, minSamplesLeaf: 2, earlyStopping: false };
  const model = gradientBoostingRegressor(options).fit(X, y, { validation });

  return {
    figures: {
      "Training RMSE": rmse(y, model.predict(X)),
      "Validation RMSE": rmse(validation.y, model.predict(validation.X)),
    },
    charts: [fitPlot(model, X, y, half), lossPlot(model, half)],
    warnings: model.warnings,
  };
}
