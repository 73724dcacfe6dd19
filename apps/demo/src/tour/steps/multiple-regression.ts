import { standardScaler } from "@ml/core";
import { backwardElimination } from "@ml/linear";
import { coefficientPlot, predictionPlot } from "@ml/plot";
import type { Outcome, Sizes } from "../outcome.js";
import { cars } from "../samples/cars.js";

export type Settings = { significance: number };

export function run({ significance }: Settings, { half }: Sizes): Outcome {
  // Standardised columns have coefficients that can be compared: mpg for each standard deviation.
  const X = cars.drop("mpg");
  const scaled = standardScaler().fit(X).transform(X);
  const columns = Object.fromEntries(X.columnNames.map((name, index) => [name, scaled.column(index)]));
  const mpg = cars.column("mpg");

  const { model, steps } = backwardElimination("mpg ~ .", { ...columns, mpg }, { significance });
  const summary = model.summary();

  return {
    figures: { "Columns kept": summary.dfModel, "Adjusted R²": summary.adjustedRSquared, AIC: summary.aic },
    charts: [
      coefficientPlot(model, { xLabel: "mpg for each standard deviation", ...half }),
      predictionPlot(mpg, model.fitted(), half),
    ],
    printout: `${steps}\n\n${summary}`,
  };
}
