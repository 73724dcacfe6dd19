import { lm } from "@ml/linear";
import { fitPlot, residualPlot } from "@ml/plot";
import { trainTestSplit } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { penguins } from "../samples/penguins.js";

export type Settings = { column: string; rows: number; interval: "confidence" | "prediction" };

export function run({ column, rows, interval }: Settings, { half }: Sizes): Outcome {
  const sample = trainTestSplit(penguins, { testSize: rows }).XTest;
  const model = lm(`mass ~ ${column}`, sample);
  const summary = model.summary();
  const [intercept, slope] = summary.coefficients;

  return {
    figures: {
      Intercept: intercept.estimate,
      "Grams per millimetre": slope.estimate,
      "R²": summary.rSquared,
    },
    charts: [
      fitPlot(model, sample.select(column), sample.column("mass"), { interval, ...half }),
      residualPlot(model, half),
    ],
    printout: String(summary),
  };
}
