import { loadModel } from "@ml/core";
import { describe, expect, test } from "vitest";
import { chiSquaredTail, criticalValue, fTail } from "../../src/statistics/distributions.js";
import { anova, glm, lm, stepwise } from "../../src/statistics/index.js";
import { data, expectClose, fitCase, newRows, reference } from "./reference.js";

test.each(reference.layouts)("$formula has R's columns, names and estimates", ({ formula, coefficients }) => {
  const model = lm(formula, data);
  expect(Object.keys(model.coefficients)).toEqual(Object.keys(coefficients));
  expectClose(Object.values(model.coefficients), Object.values(coefficients));
});

const defined = (values) => values.filter((value) => value !== null);
const trimmed = (lines) => lines.map((line) => line.replace(" \t", "  ").replace("\t", "  ").trimEnd());

describe.each(reference.models)("$formula, $family $link, weighted: $weighted", (expected) => {
  const model = fitCase(expected);
  const summary = model.summary();
  // R stops on the deviance, which leaves it about seven digits where scoring converges linearly.
  const tolerance = expected.family ? 5e-6 : 1e-8;
  const close = (actual, wanted) => expectClose(actual, wanted, tolerance);

  test("the summary", () => {
    const estimated = summary.coefficients.filter(({ estimate }) => estimate !== null);
    expect(estimated.map(({ term }) => term)).toEqual(expected.terms);
    close(
      estimated.map(({ estimate, stdError, statistic, pValue }) => [estimate, stdError, statistic, pValue]),
      expected.table,
    );
    close(
      Object.keys(expected.summary).map((field) => summary[field]),
      Object.values(expected.summary),
    );
    close([summary.dfResidual, summary.aic, summary.bic], [expected.dfResidual, expected.aic, expected.bic]);
    close(summary.residualQuantiles, expected.residualQuantiles);
    expect(model.warnings).toHaveLength(Number(model.aliased.length > 0));
  });

  test("the printed tables", () => {
    const isOurs = (line) => /^(AIC|Number of Fisher|Warning)/.test(line) || line === "";
    const body = (lines) => trimmed(lines).filter((line) => !isOurs(line));
    const lines = String(summary).split("\n");
    expect(body(lines.slice(lines.indexOf("")))).toEqual(body(expected.printedSummary));
    if (expected.printedAnova && model.aliased.length === 0) {
      expect(String(model.anova()).split("\n")).toEqual(trimmed(expected.printedAnova));
    }
  });

  test("predictions and intervals, also after loading", () => {
    const loaded = loadModel(JSON.stringify(model), [lm, glm]);
    expect(loaded.summary()).toEqual(summary);
    expect(loaded.predict(newRows)).toEqual(model.predict(newRows));
    close(loaded.predict(newRows), expected.predictions);
    const rowIntervals = (options) => loaded.predictInterval(newRows, options).map(Object.values);
    const critical = criticalValue(0.95, summary.dispersion === 1 ? Infinity : summary.dfResidual);
    close(
      rowIntervals({ scale: "link" }).map(([fit, lower]) => (fit - lower) / critical),
      expected.linkErrors,
    );
    // R interpolates a profile with a spline.
    const bounds = expected.intervals ? model.confidenceIntervals() : [];
    for (const [place, { lower, upper }] of bounds.entries()) {
      const error = Math.hypot(lower - expected.intervals[place][0], upper - expected.intervals[place][1]);
      expect(error / (upper - lower)).toBeLessThan(expected.family ? 1e-3 : 1e-8);
    }
    if (expected.family) return;
    close(rowIntervals({ level: 0.9 }), expected.confidence);
    close(rowIntervals({ interval: "prediction", weights: 2 }), expected.prediction);
  });

  test("diagnostics and robust errors", () => {
    const rows = model.diagnostics().slice(0, 3);
    close(
      rows.map((row) => row.leverage),
      expected.leverage,
    );
    close(
      rows.map((row) => row.cooksDistance),
      expected.cooksDistance,
    );
    close(
      rows.map((row) => row.standardizedResidual),
      expected.standardized,
    );
    const robust = model.summary({ standardErrors: "HC3" });
    close(defined(robust.coefficients.map((row) => row.stdError)), expected.hc3);
    const covariance = model.covariance({ standardErrors: "HC1" });
    close(
      expected.hc1.map((_, place) => Math.sqrt(covariance.get(place, place))),
      expected.hc1,
    );
    if (expected.robustF) close(robust.fStatistic, expected.robustF);
    if (expected.vif)
      close(
        model.vif().map((row) => row.vif),
        expected.vif,
      );
  });

  test("anova and drop1", () => {
    close(defined(model.anova().map((row) => row.pValue)), expected.anova);
    close(defined(model.drop1().map((row) => row.pValue)), expected.drop1);
  });
});

test.each(reference.steps)("stepwise $direction by $criterion on $formula takes R's steps", (expected) => {
  const { formula, direction, criterion, family } = expected;
  const { steps, model } = stepwise(formula, data, { direction, criterion, family: family ?? undefined });
  expect(steps.map(({ action, term }) => `${action === "drop" ? "-" : "+"} ${term}`)).toEqual(expected.steps);
  expectClose([model.summary().aic, steps.at(-1).aic], [expected.aic, expected.aic]);
});

test("nested models are compared as in R, however they are written", () => {
  const linear = anova(
    ...["y ~ x", "y ~ poly(x, 2) + b", "y ~ poly(x, 2) + b * z"].map((formula) => lm(formula, data)),
  );
  expectClose(
    linear.map((row) => row.pValue),
    [null, ...reference.comparisons.linear],
  );
  const counts = ["count ~ x + offset(log(w))", "count ~ x + log(w) + z"].map((formula) =>
    glm(formula, data, { family: "poisson" }),
  );
  expectClose(anova(...counts)[1].pValue, reference.comparisons.poisson);
  expectClose(anova(...counts.toReversed())[1].pValue, reference.comparisons.poisson);
});

test("tails and quantiles keep their digits far out", () => {
  for (const [statistic, df, denominatorDf, f, chiSquared] of reference.tails) {
    expectClose([fTail(statistic, df, denominatorDf), chiSquaredTail(statistic, df)], [f, chiSquared]);
  }
  for (const [level, df, critical] of reference.quantiles) expectClose(criticalValue(level, df), critical);
});
