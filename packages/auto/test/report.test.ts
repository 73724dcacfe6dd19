import { comparePolicies, simulate, ucb } from "@ml/bandit";
import { seededRandom, Table } from "@ml/core";
import { backwardElimination, glm, lm } from "@ml/linear";
import { pca } from "@ml/pca";
import { describe, expect, test } from "vitest";
import { comparePlanned, exploreClusters, planExploration, planTraining, trainModel } from "../src/index.js";
import { banditHtml, clusteringHtml, pcaHtml, regressionHtml, trainingHtml } from "../src/report/index.js";

const MARKUP = '<img src="x">&';
const ESCAPED = "&lt;img src=&quot;x&quot;&gt;&amp;";
const [size, weight, kind, outcome] = ["size", "weight", "kind", "outcome"].map((name) => name + MARKUP);
const OPTIONS = { source: `data${MARKUP}.csv`, warnings: [`Beware${MARKUP}`] };

const random = seededRandom(1);
const table = Table.fromRecords(
  Array.from({ length: 150 }, (_, row) => ({
    [size]: (row % 3) * 5 + random.uniform(),
    [weight]: random.uniform(),
    [kind]: MARKUP + (row % 4),
    [outcome]: ((row % 3) + random.uniform() > 1.7 ? "yes" : "no") + MARKUP,
  })),
);

/** Checks what every page promises, and gives the names of its charts. */
function chartsOf(page: string): string {
  expect(page).toMatch(/^<!doctype html>.*default-src 'none'/s);
  expect(page).not.toMatch(/<img|<script|<link|href=|url\(|NaN|undefined|\[object/);
  expect(page.match(/could not be drawn[^<]*/g)).toBeNull();
  return [...page.matchAll(/role="img" aria-label="([^"]*)"/g)].map(([, name]) => name).join("\n");
}

const textOf = (page: string) => page.replace(/<[^>]+>/g, " ").replace(/\s+/g, " ");

describe("trainingHtml", () => {
  test("shows a comparison of classifiers", async () => {
    const plan = planTraining(table, { target: outcome });
    const result = await comparePlanned(plan, { models: ["decision-tree"], folds: 2 });
    const page = trainingHtml(plan, result, OPTIONS);
    const charts = chartsOf(page);
    for (const name of [
      "Log loss",
      "Confusion",
      "ROC curve",
      "Importance",
      "SHAP",
      "Dependence on size",
      "Decision tree",
    ]) {
      expect(charts).toContain(name);
    }
    for (const text of [`Predicting outcome${ESCAPED}`, `data${ESCAPED}.csv`, `Beware${ESCAPED}`])
      expect(page).toContain(text);
    const { model, baseline } = result.heldOut?.scores[0] ?? {};
    expect(textOf(page)).toContain(`Accuracy ${model?.toFixed(4)} ${baseline?.toFixed(4)}`);
    // The curve is of the held-out rows, so it has their area.
    expect(page).toContain(`AUC ${result.heldOut?.scores[2].model?.toFixed(3)}`);
  });

  test.each(["gradient-boosting", "knn", "linear"])("shows a regression by %s", (model) => {
    const plan = planTraining(table, { target: size });
    expect(chartsOf(trainingHtml(plan, trainModel(plan, { model })))).toMatch(
      /Actual against predicted.*Errors.*Dependence/s,
    );
  });

  test("says so when no rows were held out", () => {
    const plan = planTraining(table, { target: kind });
    const page = trainingHtml(plan, trainModel(plan, { model: "knn", testSize: 0 }));
    expect(chartsOf(page)).not.toContain("Confusion");
    expect(page).toContain("No rows were held out");
  });
});

describe("clusteringHtml", () => {
  test.each([
    ["k-means", undefined, "principal components.*Elbow"],
    ["hierarchical", [size, weight], "Clusters.*Dendrogram"],
    ["dbscan", [size], "Clusters"],
    ["k-means", [kind], "principal components"],
  ] as const)("shows %s on the columns %j", (method, columns, charts) => {
    const plan = planExploration(table, { columns });
    expect(chartsOf(clusteringHtml(plan, exploreClusters(plan, { method }), OPTIONS))).toMatch(
      new RegExp(charts, "s"),
    );
  });
});

test("pcaHtml gives the shares of the variance", () => {
  // With a correlation of 0.8, the eigenvalues are 1.8 and 0.2.
  const X = Table.fromColumns({ [size]: [1.5, 2.5, 3.5, 4.5], [weight]: [1.5, 3.5, 2.5, 4.5] });
  const page = pcaHtml(planExploration(X), pca({ scale: true }).fit(X).summary(X), OPTIONS);
  expect(chartsOf(page)).toMatch(/Scree.*Biplot.*Correlation circle/s);
  expect(textOf(page)).toContain("PC1 1.8 90.0% 90.0% PC2 0.2 10.0% 100.0%");
});

describe("regressionHtml", () => {
  const data = Table.fromColumns({ x: [1, 2, 3, 4, 5], y: [2, 4, 5, 4, 5], is: [0, 0, 1, 1, 1] });

  test("gives the numbers of a line", () => {
    // The slope is 6 / 10, its standard error √(0.8 / 10), and t₃ is 3.182.
    const page = regressionHtml({ model: lm("y ~ x", data), data });
    expect(textOf(page)).toContain("x 0.6 0.2828 −0.3001 1.5 2.121 0.124");
    expect(chartsOf(page)).toMatch(/Coefficients.*fitted curve.*Residuals against fitted.*Q-Q.*leverage/s);
  });

  test("shows a selection and the tests of terms", () => {
    const { model, steps } = backwardElimination(`\`${outcome}\` ~ .`, table, { family: "binomial" });
    const page = regressionHtml({ model, data: table, steps, anova: model.anova() }, OPTIONS);
    expect(chartsOf(page)).not.toContain("Q-Q");
    expect(textOf(page)).toMatch(/chance of &quot;yes.*Steps of the selection.*Each term/);
  });

  test("copes with no terms, a perfect fit, aliasing and separation", () => {
    const formulas = ["y ~ 1", "y ~ poly(x, 4)", "y ~ x + I(2 * x)", "y ~ factor(is)", "I(y / x) ~ x"];
    for (const model of [
      ...formulas.map((formula) => lm(formula, data)),
      glm("is ~ x", data, { family: "binomial" }),
    ]) {
      const page = regressionHtml({ model, data });
      chartsOf(page);
      expect(page).toContain("(Intercept)");
    }
  });
});

test("banditHtml names the best arm and what it would earn", () => {
  const rewards = Table.fromColumns({ [size]: Array(40).fill(1), [weight]: Array(40).fill(0) });
  const bandit = ucb({ arms: [size, weight] });
  const policies = comparePolicies({ [kind]: bandit }, { rewards, runs: 1 });
  const page = banditHtml({
    policies,
    simulations: { [kind]: simulate(bandit, { rewards }) },
    arms: bandit.summary(),
  });
  expect(chartsOf(page)).toMatch(/Total reward.*Regret.*Reward of each arm/s);
  expect(textOf(page)).toContain(`Best arm size${ESCAPED} would earn 40 An even split 20`);
});
