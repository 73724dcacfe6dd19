import { describe, expect, test } from "vitest";
import { type Placement, pca } from "../src/index.js";
import { expectClose, readFixture, SOLVERS } from "./helpers.js";

const scikit = readFixture("scikit");
const factominer = readFixture("factominer");

describe.each(SOLVERS)("the solver %s", (svdSolver) => {
  for (const { options, X, ...expected } of scikit.cases) {
    if (svdSolver === "randomized" && options.nComponents === 0.9) continue;
    test(`agrees with scikit-learn on ${X.length} rows with ${JSON.stringify(options)}`, () => {
      const model = pca({ ...options, svdSolver }).fit(X);
      expectClose(model.components.toArray(), expected.components);
      for (const name of ["explainedVariance", "explainedVarianceRatio", "singularValues", "mean"] as const) {
        expectClose(model[name], expected[name]);
      }
      expectClose([model.noiseVariance], [expected.noiseVariance]);
      const scores = model.transform(X.slice(0, 3).map((row: number[]) => row.map((cell) => cell + 1)));
      expectClose(scores.toArray(), expected.scores);
      expectClose(model.inverseTransform(scores).toArray(), expected.restored);
    });
  }

  for (const { scale, eig, var: variables, ind, prcomp } of factominer.cases) {
    test(`agrees with FactoMineR and prcomp, with scale ${scale}`, () => {
      const { X, weights } = factominer;
      const learner = pca({ scale, svdSolver });
      expectClose(learner.fit(X).explainedVariance, prcomp);
      const summary = learner
        .with({ whiten: true })
        .fit(X, { weights })
        .summary(X, { weights, nComponents: 3 });
      expectClose(
        summary.eigenvalues.map((row) => [row.eigenvalue, row.percent, row.cumulativePercent]),
        eig,
      );

      const signs = [0, 1, 2].map((place) =>
        Math.sign(summary.variables[place].coordinate * variables.coord[0][place]),
      );
      const signed = (values: number[]) => values.map((value, place) => value * signs[place % 3]);
      const check = (placements: readonly Placement[], expected: Record<string, number[][]>) => {
        expectClose(signed(placements.map(({ coordinate }) => coordinate)), expected.coord);
        expectClose(
          placements.map(({ contribution }) => contribution),
          expected.contrib,
        );
        expectClose(
          placements.map(({ cos2 }) => cos2),
          expected.cos2,
        );
      };
      check(summary.variables, variables);
      check(summary.rows, ind);
      expectClose(signed(summary.variables.map(({ correlation }) => correlation)), variables.cor);
      expectClose(
        summary.rows.filter(({ component }) => component === "PC1").map(({ distance }) => distance),
        ind.dist,
      );
    });
  }
});

describe.each(["auto", "covarianceEigh", "full"] as const)("small components with %s", (svdSolver) => {
  test.each(Object.keys(scikit.hard))("%s: each variance has its own six digits", (name) => {
    const { X, variances } = scikit.hard[name];
    const { explainedVariance } = pca({ svdSolver }).fit(X);
    for (const [place, variance] of variances.entries())
      expect(explainedVariance[place] / variance).toBeCloseTo(1, 6);
  });
});
