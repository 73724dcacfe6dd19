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

test("rare levels that are alike in sorted order are cut in that order", () => {
  // Each ticket has one row with 0 and one with 10, so its rows disagree; the later half adds 4.
  const ticketOf = (row) => `t${100 + (row >> 1)}`;
  const y = range(400).map((row) => 10 * (row % 2) + (row >= 200 ? 4 : 0));
  const model = decisionTreeRegressor({ maxDepth: 1 }).fit(column(range(400).map(ticketOf)), y);
  expectClose(model.predict(column(["t100", "t199", "t200", "t299"])), [5, 5, 9, 9], 1e-9);
});
