import { baggingRegressor } from "@ml/ensemble";
import { fitPlot } from "@ml/plot";
import { decisionTreeRegressor } from "@ml/tree";
import { rmse } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { wave } from "../samples/wave.js";

export type Settings = { nEstimators: number; maxDepth: number; maxSamples: number };

export function run({ nEstimators, maxDepth, maxSamples }: Settings, { half }: Sizes): Outcome {
  const { X, y } = wave({ rows: 150, seed: 1 });
  const test = wave({ rows: 500, seed: 2 });

  const estimator = decisionTreeRegressor({ maxDepth });
  const tree = estimator.fit(X, y);
  const bag = baggingRegressor({ estimator, nEstimators, maxSamples }).fit(X, y);

  return {
    figures: {
      "Test RMSE, one tree": rmse(test.y, tree.predict(test.X)),
      "Test RMSE, bagged": rmse(test.y, bag.predict(test.X)),
    },
    charts: [
      fitPlot(tree, X, y, { title: "One tree on all the rows", ...half }),
      fitPlot(bag, X, y, { title: "The mean of the bagged trees", ...half }),
    ],
    warnings: bag.warnings,
  };
}
