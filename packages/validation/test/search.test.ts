import { loadModel, pipeline, seededRandom, standardScaler } from "@ml/core";
import { knnClassifier, knnRegressor } from "@ml/neighbors";
import { decisionTreeClassifier } from "@ml/tree";
import { describe, expect, it } from "vitest";
import {
  compareLearners,
  crossValidate,
  gridSearch,
  halvingGridSearch,
  halvingRandomSearch,
  kFold,
  leaveOneOut,
  logUniform,
  randomSearch,
  uniform,
  uniformInteger,
} from "../src/index.js";
import caret from "./fixtures/caret.json" with { type: "json" };
import { column, constant, expectClose, folds, range, type Sighting } from "./helpers.js";

const { X, isA, quantity } = caret;

/** With a target of 0, the error of `constant` is its level. */
const [rows, zeros] = [column(range(500)), range(500).map(() => 0)];
const byError = { cv: kFold({ shuffle: false }), scoring: "mae" } as const;

function failing(when: (fit: Sighting) => boolean) {
  return constant((fit) => {
    if (when(fit)) throw new Error("Broken.");
  });
}

describe("against caret", () => {
  it("tunes a classifier", async () => {
    const search = await gridSearch(knnClassifier(), { nNeighbors: [1, 3, 5, 7] }, X, isA, { cv: folds });
    expectClose(
      search.results.map((row) => [row.nNeighbors, row.accuracy, row.kappa, row.accuracySd, row.kappaSd]),
      caret.classifier.map(Object.values),
    );
    expect(search.bestParams).toEqual({ nNeighbors: caret.bestK });
    expectClose(search.confusionMatrix.percentages, caret.percentages);
    expect(String(search.confusionMatrix)).toContain(`${caret.percentages[0][1].toFixed(1)}%\n`);
    expect(String(search).split("\n")[0]).toMatch(
      /^nNeighbors +accuracy +kappa +accuracySd +kappaSd +seconds +rank$/,
    );
  });

  it("tunes a regressor to the least error", async () => {
    const search = await gridSearch(knnRegressor(), { nNeighbors: [2, 4] }, X, quantity, { cv: folds });
    expectClose(
      search.results.map((row) => [row.rmse, row.mae, row.rmseSd, row.maeSd]),
      caret.regressor.map((row) => [row.RMSE, row.MAE, row.RMSESD, row.MAESD]),
    );
    expect(search.bestScore).toBeCloseTo(Math.min(...caret.regressor.map((row) => row.RMSE)), 12);
  });

  it("pools the predictions when each fold has one row", async () => {
    const cv = leaveOneOut();
    const classes = await gridSearch(knnClassifier(), { nNeighbors: [1, 3] }, X, isA, { cv });
    const numbers = await gridSearch(knnRegressor(), { nNeighbors: [2, 4] }, X, quantity, { cv });
    const { classifier, regressor } = caret.leaveOneOut;
    expectClose(
      classes.results.map((row) => [row.accuracy, row.kappa]),
      classifier.map((row) => [row.Accuracy, row.Kappa]),
    );
    expectClose(
      numbers.results.map((row) => [row.rmse, row.mae]),
      regressor.map((row) => [row.RMSE, row.MAE]),
    );
  });
});

describe("gridSearch", () => {
  it("refits the best pipeline on all rows", async () => {
    const learner = pipeline({ scale: standardScaler(), model: knnClassifier() });
    const records = X.map(([u, v]) => ({ u, v }));
    const search = await gridSearch(learner, { "model.nNeighbors": [1, 3] }, records, isA);
    expect(JSON.stringify(search.bestModel)).toBe(
      JSON.stringify(learner.with(search.bestParams).fit(records, isA)),
    );
    const copy = loadModel(JSON.stringify(search.bestModel), [pipeline, standardScaler, knnClassifier]);
    expect(copy.predict(records)).toEqual(search.bestModel.predict(records));
  });

  it("balances the classes for the refit too", async () => {
    const search = await gridSearch(
      knnClassifier({ nNeighbors: 8 }),
      {},
      column(range(40)),
      range(40).map((row) => row < 5),
      { sampling: "down" },
    );
    expect(search.bestModel.predictProba([[39]]).get(0, 1)).toBe(3 / 8);
  });

  it("goes through each grid in turn, and gives a tie to the first", async () => {
    const search = await gridSearch(
      constant(),
      [{ level: [2, 1], effort: [1, 2] }, { level: Float64Array.of(3) }],
      rows,
      zeros,
      byError,
    );
    expect(search.results.map(({ level, effort, rank }) => [level, effort, rank])).toEqual([
      [2, 1, 3],
      [2, 2, 3],
      [1, 1, 1],
      [1, 2, 1],
      [3, undefined, 5],
    ]);
    expect(search.bestIndex).toBe(2);
  });

  it("ties means that differ only by rounding", async () => {
    const scores = [0.3, 0.2, 0.1, 0.1, 0.2, 0.3, 0.2, 0.2, 0.2];
    const scoring = { name: "next", greaterIsBetter: true, score: () => scores.shift() };
    const search = await gridSearch(constant(), { level: [1, 2, 3] }, rows, zeros, { cv: 3, scoring });
    expect(search.results.map(({ rank }) => rank)).toEqual([1, 1, 1]);
  });

  it("ranks by the user's metric in the direction given, and will not guess it", async () => {
    const score = (_, predictions) => predictions[0];
    const best = async (scoring) =>
      (await gridSearch(constant(), { level: [2, 1, 3] }, rows, zeros, { scoring })).bestScore;
    expect(await best({ name: "own", score, greaterIsBetter: true })).toBe(3);
    expect(await best({ name: "own", score, greaterIsBetter: false })).toBe(1);
    await expect(best(score)).rejects.toThrow("greaterIsBetter");
  });

  it.each<[unknown, string]>([
    [{ k: [1] }, 'there is no option "k". The options are nNeighbors'],
    [{ nNeighbors: 3 }, '"nNeighbors" must have a list of at least one value'],
    [{ nNeighbors: [] }, "a list of at least one value"],
    [{ nNeighbors: uniformInteger(1, 3) }, "a list of at least one value"],
    [[], "the list of grids is empty"],
    [{ nNeighbors: [0] }, "every candidate failed. knnClassifier: nNeighbors must be"],
    [{ nNeighbors: range(1e4), weights: range(1e4) }, "A search of 100,000,000 candidates needs"],
  ])("refuses a bad grid %#", async (grid, message) => {
    await expect(gridSearch(knnClassifier(), grid, X, isA)).rejects.toThrow(message);
  });
});

describe("failures", () => {
  it("do not let a candidate win on its other folds", async () => {
    const learner = failing(({ X, options }) => options.level === 1 && X.get(0, 0) > 0);
    const search = await gridSearch(learner, { level: [1, 2, Number.NaN] }, rows, zeros, byError);
    expect(search.bestParams).toEqual({ level: 2 });
    expect(search.results[0]).toMatchObject({ mae: null, rank: null, error: "Broken." });
    expect(search.candidates.map(({ status }) => status)).toEqual(["failed", "ok", "failed"]);
    expect(search.warnings).toContain("Candidate 0: It failed. Broken.");
  });

  it("of one fold for every candidate sink none", async () => {
    const search = await gridSearch(
      failing(({ X }) => X.get(0, 0) > 0),
      { level: [2, 1] },
      rows,
      zeros,
      byError,
    );
    expect(search.candidates[1].scores.mae).toEqual([null, 1, 1, 1, 1]);
    expect(search.warnings).toEqual(["Fold 0: The fit failed. Broken."]);
  });

  it("of options are reported beside the rest", async () => {
    const search = await gridSearch(knnClassifier(), { nNeighbors: [0, 3, 1000] }, X, isA);
    expect(search.results.map(({ rank }) => rank)).toEqual([null, 1, null]);
  });

  it("of the refit pass the prize to the next", async () => {
    const learner = failing(({ X, options }) => options.level === 1 && X.rowCount === 500);
    const search = await gridSearch(learner, { level: [1, 2] }, rows, zeros, byError);
    expect([search.bestScore, search.results[0].error]).toEqual([2, "On all the rows: Broken."]);
  });

  it("of the metric on every fold are an error", async () => {
    await expect(gridSearch(constant(), {}, rows, zeros, { scoring: "r2" })).rejects.toThrow(
      "no fold has a value of r2 to rank by",
    );
  });
});

describe("progress, cancellation and time", () => {
  const grid = { level: [3, 2, 1] };

  it("counts fits, and stops at once when aborted", async () => {
    const controller = new AbortController();
    const seen: object[] = [];
    let fits = 0;
    const onProgress = (progress) => seen.push(progress) === 2 && controller.abort(new Error("Enough."));
    const search = gridSearch(
      constant(() => fits++),
      grid,
      rows,
      zeros,
      { onProgress, signal: controller.signal },
    );
    await expect(search).rejects.toThrow("Enough.");
    expect([fits, seen]).toEqual([
      2,
      [
        { completed: 1, total: 15 },
        { completed: 2, total: 15 },
      ],
    ]);
  });

  it("lets a timer abort it", async () => {
    const slow = constant(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5));
    const search = gridSearch(slow, { level: range(5000) }, rows, zeros, { signal: AbortSignal.timeout(10) });
    await expect(search).rejects.toMatchObject({ name: "TimeoutError" });
  });

  it("passes on what onProgress throws", async () => {
    const onProgress = () => {
      throw new Error("Mine.");
    };
    await expect(gridSearch(constant(), grid, rows, zeros, { onProgress })).rejects.toThrow("Mine.");
  });

  it("finishes one sound candidate however small the budget", async () => {
    const search = await gridSearch(
      failing(({ options }) => options.level === 3),
      grid,
      rows,
      zeros,
      { ...byError, timeBudget: 0 },
    );
    expect(search.candidates.map(({ status }) => status)).toEqual(["failed", "ok", "unfinished"]);
    expect(search.warnings[0]).toBe("The time budget of 0 s ran out after 10 of 15 fits.");
  });

  it("cuts short a fit that outlasts the budget", async () => {
    const endless = constant(({ options, fitOptions }) => {
      while (options.level === 1) {
        fitOptions.onProgress({ completed: 0, total: 1 });
        fitOptions.signal.throwIfAborted();
      }
    });
    const search = await gridSearch(endless, grid, rows, zeros, { ...byError, timeBudget: 0.05 });
    expect(search.candidates[2].status).toBe("unfinished");
  });
});

describe("randomSearch", () => {
  const draw = async (space, options = {}) =>
    (await randomSearch(constant(), space, rows, zeros, options)).candidates.map(({ params }) => params);

  it("never repeats a point of a grid, however large", async () => {
    const all = await draw({ level: range(4), effort: range(3) }, { nIter: 50 });
    expect([all.length, new Set(all.map((params) => JSON.stringify(params))).size]).toEqual([12, 12]);
    expect(await draw({ level: range(1e5), effort: range(1e5) })).toHaveLength(10);
  });

  it("follows its seed", async () => {
    const space = { level: uniform(0, 1), effort: [1, 2] };
    expect(await draw(space)).toEqual(await draw(space, { seed: 0 }));
    expect(await draw(space)).not.toEqual(await draw(space, { seed: 1 }));
  });

  it("has distributions of the right shape", () => {
    const random = seededRandom();
    const shareBelow = (distribution, bound) =>
      range(20_000).filter(() => distribution.sample(random) < bound).length / 20_000;
    expectClose(
      [
        shareBelow(uniform(2, 6), 3),
        shareBelow(logUniform(0.01, 100), 0.1),
        shareBelow(uniformInteger(1, 4), 4),
      ],
      [0.25, 0.25, 0.75],
      1.5,
    );
    expect(() => logUniform(0, 1)).toThrow("two positive numbers");
  });
});

describe("successive halving", () => {
  const grid = { level: range(27).reverse() };

  it("gives a third of the candidates three times the rows", async () => {
    const sizes: number[] = [];
    const search = await halvingGridSearch(
      constant(({ X }) => sizes.push(X.rowCount)),
      grid,
      rows,
      zeros,
      byError,
    );
    expect([44, 133, 400, 500].map((size) => sizes.filter((other) => other === size).length)).toEqual([
      135, 45, 15, 1,
    ]);
    expect(search.results.map(({ round }) => round)).toEqual(
      grid.level.map((level) => (level < 3 ? 2 : level < 9 ? 1 : 0)),
    );
    expect(search.results.map(({ rank }) => rank)).toEqual(grid.level.map((level) => level + 1));
  });

  it("rations an option, and refits with all of it", async () => {
    const efforts: number[] = [];
    const learner = constant(({ options }) => efforts.push(options.effort));
    const search = await halvingRandomSearch(learner, { level: uniform(0, 1) }, rows, zeros, {
      ...byError,
      resource: "effort",
    });
    expect([1, 3, 9].map((effort) => efforts.filter((other) => other === effort).length)).toEqual([
      135, 45, 16,
    ]);
    expect(search.bestLearner.options).toEqual({ ...search.bestParams, effort: 9 });
  });

  it("keeps a candidate that only lacked rows", async () => {
    const learner = failing(({ X, options }) => options.level === 0 && X.rowCount < 200);
    expect((await halvingGridSearch(learner, grid, rows, zeros, byError)).bestParams).toEqual({ level: 0 });
  });

  it("scores the finalists as cross-validation does", async () => {
    const search = await halvingGridSearch(knnClassifier(), { nNeighbors: [1, 2, 3, 4, 5] }, X, isA, {
      minResources: 10,
    });
    expect(search.results[search.bestIndex].round).toBe(1);
    expect(search.bestScore).toBe((await crossValidate(search.bestLearner, X, isA)).mean.accuracy);
  });

  it.each<[object, string]>([
    [{ resource: "level", maxResources: 9 }, "cannot also be searched"],
    [{ resource: "trees" }, 'resource must be "rows" or'],
    [{ maxResources: 401 }, "a fold trains on 400 rows"],
    [{ minResources: 401 }, "the last round gets 400"],
  ])("refuses bad options %#", async (options, message) => {
    await expect(halvingGridSearch(constant(), grid, rows, zeros, options)).rejects.toThrow(message);
  });
});

it("compares learners on the same folds", async () => {
  const learners = { knn: knnClassifier(), tree: decisionTreeClassifier() };
  const search = await compareLearners(learners, X, isA, { refit: false });
  for (const { params, scores } of search.candidates)
    expect(scores).toEqual((await crossValidate(learners[params.learner], X, isA)).scores);
  expect(search.bestModel).toBeUndefined();
  await expect(compareLearners({ ...learners, other: knnRegressor() }, X, isA)).rejects.toThrow(
    'but "other" for regression',
  );
});
