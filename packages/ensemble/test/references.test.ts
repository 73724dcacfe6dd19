import { test } from "vitest";
import { gradientBoostingClassifier, gradientBoostingRegressor } from "../src/index.js";
import fixture from "./fixtures/boosting.json";
import { expectClose } from "./helpers.js";

// Both references keep gradients in 32 bits.
test.each(fixture.cases)(
  "agrees with scikit-learn or XGBoost: $name",
  ({ target, options, expected, missing, weighted }) => {
    const X = missing ? fixture.gappy : fixture.X;
    const isNumber = target === "number" || target === "count";
    const learner = (isNumber ? gradientBoostingRegressor : gradientBoostingClassifier)({
      maxFeatures: 1,
      ...options,
    });
    const model = learner.fit(X, fixture.targets[target], {
      weights: weighted ? fixture.weights : undefined,
    });
    expectClose(isNumber ? model.predict(X) : model.predictProba(X).data, expected.flat(), 1e-5);
  },
);
