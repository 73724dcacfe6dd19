import { fitPlot, scatterPlot } from "@ml/plot";
import { svr } from "@ml/svm";
import { rmse } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { wave } from "../samples/wave.js";

export type Settings = { epsilon: number; C: number; gamma: number };

export function run({ epsilon, C, gamma }: Settings, { half }: Sizes): Outcome {
  const { X, y } = wave({ rows: 120, seed: 1 });
  const test = wave({ rows: 500, seed: 2 });

  // The model standardises X and y itself, so epsilon is in standard deviations of y.
  const model = svr({ kernel: "rbf", epsilon, C, gamma }).fit(X, y);
  const groups = y.map((_, row) => (model.supportRows.includes(row) ? "support vector" : "inside the tube"));

  return {
    figures: {
      "Support vectors": model.supportVectorCount,
      "Training RMSE": rmse(y, model.predict(X)),
      "Test RMSE": rmse(test.y, model.predict(test.X)),
    },
    charts: [
      fitPlot(model, X, y, half),
      scatterPlot(X.column("x"), y, { title: "The rows that hold the curve", groups, ...half }),
    ],
    warnings: model.warnings,
  };
}
