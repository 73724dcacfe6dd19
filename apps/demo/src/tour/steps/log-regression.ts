import { lm } from "@ml/linear";
import { fitPlot, qqPlot, residualPlot } from "@ml/plot";
import { mape } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { diamonds } from "../samples/diamonds.js";

export type Settings = { response: string; term: string };

export function run({ response, term }: Settings, { half, full }: Sizes): Outcome {
  const model = lm(`${response} ~ ${term}`, diamonds);
  const summary = model.summary();

  // The original scale undoes the logarithm, so all four models are judged in dollars.
  const price = diamonds.column("price");
  const predicted = model.predict(diamonds, { scale: "original" });

  return {
    figures: { Slope: summary.coefficients[1].estimate, "Mean relative error": mape(price, predicted) },
    charts: [
      fitPlot(model, diamonds.select("carat"), price, { interval: "prediction", ...full }),
      residualPlot(model, half),
      qqPlot(model, half),
    ],
    printout: String(summary),
  };
}
