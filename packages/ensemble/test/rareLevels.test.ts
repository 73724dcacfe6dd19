import { decisionTreeRegressor } from "@ml/tree";
import { expect, test } from "vitest";
import { baggingRegressor, gradientBoostingRegressor, randomForestRegressor } from "../src/index.js";
import { column, expectClose, range } from "./helpers.js";

test.each([
  [decisionTreeRegressor(), 1e-9],
  [randomForestRegressor(), 15],
  [baggingRegressor({ nEstimators: 100 }), 15],
  [gradientBoostingRegressor(), 5],
])(
  "rare levels whose rows agree are learned %#",
  (learner, tolerance) => {
    const model = learner.fit(
      column(range(200).map((row) => `s${row % 50}`)),
      range(200).map((row) => 10 * (row % 50)),
    );
    expectClose(model.predict(column(["s3", "s25", "s46"])), [30, 250, 460], tolerance);
  },
  60_000,
);

test("a tree with only levels seen once says why it has no split", () => {
  const model = decisionTreeRegressor().fit(
    range(50).map((row) => ({ ticket: `t${row}` })),
    range(50),
  );
  expect(model.warnings[0]).toMatch(/levels of column "ticket" are too rare/);
});
