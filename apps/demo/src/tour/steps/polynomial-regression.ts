import { lm } from "@ml/linear";
import { fitPlot, linePlot } from "@ml/plot";
import { rmse } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { wave } from "../samples/wave.js";

export type Settings = { degree: number; rows: number };

export function run({ degree, rows }: Settings, { half }: Sizes): Outcome {
  const train = wave({ rows, seed: 4 });
  const test = wave({ rows: 500, seed: 2 });

  const degrees = Array.from({ length: 14 }, (_, index) => index + 1);
  const models = degrees.map((d) => lm(`y ~ poly(x, ${d})`, { x: train.X.column("x"), y: train.y }));
  const trainErrors = models.map((model) => rmse(train.y, model.predict(train.X)));
  const testErrors = models.map((model) => rmse(test.y, model.predict(test.X)));

  return {
    figures: { "Training RMSE": trainErrors[degree - 1], "Test RMSE": testErrors[degree - 1] },
    charts: [
      fitPlot(models[degree - 1], train.X, train.y, { title: `Degree ${degree}`, ...half }),
      linePlot(
        { training: { x: degrees, y: trainErrors }, test: { x: degrees, y: testErrors } },
        { title: "Error at every degree", xLabel: "degree", yLabel: "RMSE", ...half },
      ),
    ],
  };
}
