import { simulate, ucb } from "@ml/bandit";
import { elbow, hierarchical, kMeans } from "@ml/cluster";
import { seededRandom, Table } from "@ml/core";
import { gradientBoostingClassifier } from "@ml/ensemble";
import { glm, lm } from "@ml/linear";
import { pca } from "@ml/pca";
import { decisionTreeClassifier, decisionTreeRegressor } from "@ml/tree";
import * as validation from "@ml/validation";
import { describe, expect, test, vi } from "vitest";
import * as plot from "../src/index.js";
import { denseDotsOf, dotsOf, pathOf, textsOf } from "./reading.js";

const near = (values: number[], digits = 2) => values.map((value) => expect.closeTo(value, digits));
const column = <Value>(length: number, valueAt: (row: number) => Value) =>
  Array.from({ length }, (_, row) => valueAt(row));

describe("every chart, with markup in every name", async () => {
  const MARKUP = '<script>"&\u0007';
  const [a, b, level] = ["a", "b", "c"].map((name) => name + MARKUP);
  const random = seededRandom(1);
  const X = Table.fromColumns({
    [a]: column(60, (row) => row),
    [b]: column(60, () => random.uniform()),
    [level]: column(60, (row) => MARKUP + (row % 3)),
  });
  const classes = column(60, (row) => (row + 20 * random.uniform() > 40 ? "yes" : "no") + MARKUP);
  const numbers = column(60, (row) => row + 9 * random.uniform());
  const linear = lm(
    "y ~ .",
    X.toRecords().map((record, row) => ({ ...record, y: numbers[row] })),
  );
  const boosted = gradientBoostingClassifier({ nEstimators: 5 }).fit(X, classes);
  const scores = boosted.predictProba(X);
  const tree = decisionTreeClassifier();
  const search = await validation.gridSearch(
    tree,
    { maxDepth: [1, 2], criterion: ["gini", "entropy"] },
    X,
    classes,
  );
  const folds = await validation.crossValidate(tree, X, classes);
  const learning = await validation.learningCurve(tree, X, classes);
  const summary = pca({ scale: true }).fit(X).summary(X);
  const bandit = ucb({ arms: [a, b], seed: 1 });
  const run = simulate(bandit, {
    rewards: Table.fromColumns({ [a]: column(60, (row) => row % 2), [b]: column(60, () => 0) }),
  });
  const dependence = (columns: string | [string, string]) =>
    validation.partialDependence(boosted, X, columns, { individual: true });

  const charts: Record<string, (options: plot.ChartOptions) => plot.Chart> = {
    armPlot: (options) => plot.armPlot(bandit.summary(), options),
    barPlot: (options) => plot.barPlot([{ label: a, value: -1 }], options),
    biplot: (options) => plot.biplot(summary, { ...options, groups: classes }),
    choicePlot: (options) => plot.choicePlot(run, options),
    clusterPlot: (options) => plot.clusterPlot(kMeans({ nClusters: 3 }).fit(X), X, options),
    coefficientPlot: (options) => plot.coefficientPlot(linear, options),
    confusionPlot: (options) =>
      plot.confusionPlot(validation.confusionMatrix(classes, boosted.predict(X)), options),
    correlationCircle: (options) => plot.correlationCircle(summary, options),
    decisionPlot: (options) => plot.decisionPlot(boosted, X, classes, options),
    dendrogramPlot: (options) => plot.dendrogramPlot(hierarchical().fit(X), { ...options, labels: classes }),
    dependencePlot: (options) => plot.dependencePlot(dependence(a), options),
    "dependencePlot of levels": (options) => plot.dependencePlot(dependence(level), options),
    "dependencePlot of a pair": (options) => plot.dependencePlot(dependence([a, level]), options),
    elbowPlot: (options) => plot.elbowPlot(elbow(X), options),
    fitPlot: (options) => plot.fitPlot(linear, X, numbers, options),
    foldPlot: (options) => plot.foldPlot(folds, options),
    histogram: (options) => plot.histogram(classes, options),
    importancePlot: (options) => plot.importancePlot(boosted, options),
    intervalPlot: (options) => plot.intervalPlot([{ label: a, value: null }], options),
    learningCurvePlot: (options) => plot.learningCurvePlot(learning, options),
    leveragePlot: (options) => plot.leveragePlot(linear, options),
    linePlot: (options) => plot.linePlot({ [a]: { y: numbers } }, options),
    lossPlot: (options) => plot.lossPlot(boosted, options),
    precisionRecallPlot: (options) =>
      plot.precisionRecallPlot(validation.precisionRecallCurve(classes, scores), options),
    predictionPlot: (options) => plot.predictionPlot(numbers, linear.fitted(), options),
    qqPlot: (options) => plot.qqPlot(linear, options),
    regretPlot: (options) => plot.regretPlot({ [a]: run, [b]: run }, options),
    residualPlot: (options) => plot.residualPlot(linear, options),
    rocPlot: (options) => plot.rocPlot({ [a]: validation.rocCurve(classes, scores) }, options),
    scatterPlot: (options) => plot.scatterPlot(numbers, numbers, { ...options, groups: classes }),
    screePlot: (options) => plot.screePlot(summary, options),
    shapPlot: (options) => plot.shapPlot(boosted, X, options),
    shapRowPlot: (options) => plot.shapRowPlot(boosted, X, options),
    treePlot: (options) => plot.treePlot(tree.fit(X, classes), options),
    tuningHeatMap: (options) => plot.tuningHeatMap(search, options),
    tuningPlot: (options) => plot.tuningPlot(search, { ...options, parameter: "criterion" }),
  };

  test.each(Object.entries(charts))("%s is a named image that keeps text as text", (_, draw) => {
    const warn = vi.spyOn(console, "warn");
    for (const width of [280, 640]) {
      const chart = draw({ width, title: a });
      expect(chart.svg).toMatch(
        new RegExp(`^<svg xmlns="[^"]+" width="${width}" [^>]*role="img" aria-label="a&lt;script`),
      );
      expect(chart.svg).not.toMatch(
        /<script|<style| style=| id=|NaN|undefined|Infinity|(?:width|height)="-|\p{Cc}/u,
      );
      expect(textsOf(chart)[0]).toContain('a<script>"&');
      expect(draw({ width, title: a }).svg).toBe(chart.svg);
    }
    expect(warn).not.toHaveBeenCalled();
    expect(() => draw({ widht: 300 } as object)).toThrow(/widht/);
  });

  test.each([...new Set(Object.keys(charts).map((name) => name.split(" ")[0]))])(
    "%s says what is wrong with nothing",
    (name) => {
      const draw = new Map(Object.entries(plot)).get(name) as (given: unknown) => unknown;
      expect(() => draw(undefined)).toThrow(/takes|must be/);
    },
  );

  test("a wrong name gets the choices", () => {
    expect(() => plot.tuningPlot(search, { parameter: "C" })).toThrow(/no parameter "C".*"maxDepth"/);
    expect(() => plot.decisionPlot(boosted, X, classes, { columns: [a, level] })).toThrow(/is a category/);
    expect(() => plot.biplot(pca().fit(X).summary())).toThrow(/pass X to summary/);
    expect(() => plot.histogram([1]).element()).toThrow(/no page/);
  });
});

describe("what is drawn is what was found", () => {
  test("the curve and band of a line", () => {
    // ŷ = 2.2 + 0.6 x with s² = 0.8, so at x = 1 the 95% band is 2.8 ± t₃ √(0.8 (1/5 + 4/10)).
    const data = Table.fromColumns({ y: [2, 4, 5, 4, 5], x: [1, 2, 3, 4, 5] });
    const chart = plot.fitPlot(lm("y ~ x", data), data, data.column("y"));
    expect(dotsOf(chart)[2]).toEqual(near([3, 5]));
    for (const [x, y] of pathOf(chart, 'stroke-width="2"')) expect(y).toBeCloseTo(2.2 + 0.6 * x, 2);
    const band = pathOf(chart, 'fill-opacity="0.25"');
    const half = 3.182446 * Math.sqrt(0.48);
    expect([band[0], band.at(-1)]).toEqual([near([1, 2.8 + half]), near([1, 2.8 - half])]);
  });

  test("a transformed response is drawn in its own units, and two classes as 0 and 1", () => {
    const data = Table.fromColumns({ x: [0, 1, 2, 3], y: [1, 2, 4, 8], is: ["no", "yes", "no", "yes"] });
    const curve = pathOf(plot.fitPlot(lm("log(y) ~ x", data), data, data.column("y")), 'stroke-width="2"');
    for (const [x, y] of curve) expect(y).toBeCloseTo(2 ** x, 2);
    const binomial = plot.fitPlot(glm("is ~ x", data, { family: "binomial" }), data, data.column("is"));
    expect(dotsOf(binomial).map(([, y]) => y)).toEqual(near([0, 1, 0, 1]));
  });

  test("Q-Q points lie at R's qnorm(ppoints(n))", () => {
    const dots = dotsOf(plot.qqPlot([5, 1, 4, 2, 3]));
    expect(dots.map(([x]) => x)).toEqual(near([-1.17976, -0.4972, 0, 0.4972, 1.17976]));
    expect(dots.map(([, y]) => y)).toEqual(near([1, 2, 3, 4, 5]));
  });

  test("areas under curves", () => {
    // Three of the four pairs are in order, and the precisions at the two positives are 1 and 2/3.
    const [truth, scores] = [
      [0, 0, 1, 1],
      [0.1, 0.4, 0.35, 0.8],
    ];
    expect(textsOf(plot.rocPlot(validation.rocCurve(truth, scores)))).toContain("AUC 0.750");
    expect(textsOf(plot.precisionRecallPlot(validation.precisionRecallCurve(truth, scores)))).toContain(
      "AP 0.833",
    );
  });

  test("decision regions meet at the model's boundary, the right way up", () => {
    const X = [
      [0, 0],
      [1, 0],
      [0, 1],
      [1, 1],
    ];
    const model = {
      classes: ["low", "high"],
      predict: (rows: { toArray(): number[][] }) =>
        rows.toArray().map(([, y]) => (y > 0.77 ? "high" : "low")),
    };
    const { svg } = plot.decisionPlot(model, X, ["low", "low", "high", "high"]);
    const [, rowCount, firstLow] =
      /viewBox="0 -0.5 \d+ (\d+)".*?d="M0 0h.*?d="M0 (\d+)h[^"]*" stroke="#4285e4"/.exec(svg) ?? [];
    // The axis runs from 1.04 down to -0.04.
    expect(Number(firstLow) / Number(rowCount)).toBeCloseTo(0.25, 1);
  });

  test("a dendrogram is cut between the right merges", () => {
    const model = hierarchical({ linkage: "single", nClusters: 2 }).fit([[0], [1], [4], [14]]);
    expect(textsOf(plot.dendrogramPlot(model))).toContain("The cut at 6.5 leaves 2 clusters.");
    expect(textsOf(plot.dendrogramPlot(model, { k: 4 }))).toContain("The cut at 0.5 leaves 4 clusters.");
    expect(textsOf(plot.dendrogramPlot(model, { cutHeight: 3 }))).toContain(
      "The cut at 3 leaves 2 clusters.",
    );
  });

  test("a tree's boxes and a row's SHAP values", () => {
    const X = Table.fromColumns({ x: [1, 2, 3, 4] });
    const model = decisionTreeRegressor().fit(X, [10, 10, 30, 30]);
    expect(textsOf(plot.treePlot(model))).toEqual(
      expect.arrayContaining(["→ 20", "4 rows", "→ 10", "→ 30", "2 rows"]),
    );
    expect(textsOf(plot.shapRowPlot(model, X, { row: 3 }))).toEqual(
      expect.arrayContaining(["From the mean, 20, to this row's 30.", "x = 4", "+10"]),
    );
  });

  test("ticks differ from each other at any scale", () => {
    for (const values of [
      [1e-12, 3e-12],
      [1.7e12, 1.7e12 + 5],
      [-1e300, 1e300],
      [7, 7],
      [0, 0],
      [0.1 + 0.2, 0.3],
    ]) {
      const rows = values.map((value) => ({ label: "row", value: null, lower: value }));
      const ticks = textsOf(plot.intervalPlot(rows, { title: "", xLabel: "" })).filter(
        (text) => text !== "row",
      );
      expect(ticks.length).toBeGreaterThan(1);
      expect(new Set(ticks).size).toBe(ticks.length);
      expect(ticks.join()).not.toMatch(/NaN|0000000\d/);
    }
  });

  test("rows with a missing value are counted, and not drawn at 0", () => {
    const chart = plot.scatterPlot([1, null, 3], [1, 2, 3]);
    expect(dotsOf(chart)).toEqual([near([1, 1]), near([3, 3])]);
    expect(textsOf(chart)).toContain("Not shown: 1 row with a missing value.");
  });
});

describe("with 100,000 rows", () => {
  const random = seededRandom(2);
  const [x, y] = [0, 1].map(() => Float64Array.from({ length: 100_000 }, () => random.uniform()));

  test("an outlier and a rare class stay in sight", () => {
    const chart = plot.scatterPlot(x.with(7, 2), y.with(7, 2), {
      groups: Array.from(x, (_, row) => row === 9),
    });
    expect(denseDotsOf(chart)).toContainEqual(near([2, 2], 1));
    expect(dotsOf(chart)).toEqual([near([x[9], y[9]])]);
  });

  test("a spike in a line stays", () => {
    const heights = pathOf(plot.linePlot({ y: { y: y.with(54_321, 5) } }), 'stroke-width="2"').map(
      ([, height]) => height,
    );
    expect(Math.max(...heights)).toBeCloseTo(5, 2);
  });

  test("the SVG stays small", () => {
    const X = Table.fromColumns({ x, y });
    const labels = Int32Array.from(x, (value) => 5 * value);
    const charts = [
      plot.clusterPlot(labels, X),
      plot.residualPlot({ fitted: x, residuals: y }),
      plot.qqPlot(x),
      plot.histogram(x),
      plot.histogram(Array.from(x, String)),
      plot.rocPlot(
        validation.rocCurve(
          labels.map((label) => label % 2),
          y,
        ),
      ),
      plot.choicePlot({ choices: [...labels] }),
    ];
    for (const { svg } of charts) expect(svg.length).toBeLessThan(200_000);
  });
});
