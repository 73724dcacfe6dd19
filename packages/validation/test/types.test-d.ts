// Checked by the compiler, and never run.
import { type Classifier, pipeline, standardScaler, Table } from "@ml/core";
import { knnClassifier, knnRegressor } from "@ml/neighbors";
import { decisionTreeClassifier } from "@ml/tree";
import { expectTypeOf } from "vitest";
import {
  compareLearners,
  crossValidate,
  f1,
  gridSearch,
  halvingGridSearch,
  logLoss,
  randomSearch,
  rmse,
  rocAuc,
  uniform,
  uniformInteger,
} from "../src/index.js";

const X = [[1], [2]];
const y: ("cat" | "dog")[] = ["cat", "dog"];
const knn = knnClassifier();
const scaled = pipeline({ scale: standardScaler(), model: knn });

const search = await gridSearch(knn, { nNeighbors: [1, 3], weights: ["distance"] }, X, y);
expectTypeOf(search.bestParams.nNeighbors).toEqualTypeOf<number>();
expectTypeOf(search.bestParams.weights).toEqualTypeOf<"uniform" | "distance">();
expectTypeOf(search.results[0].nNeighbors).toEqualTypeOf<number>();
expectTypeOf(search.results[0].accuracySd).toEqualTypeOf<number | null | undefined>();
expectTypeOf(search.bestModel.predict(X)).toEqualTypeOf<("cat" | "dog")[]>();
// @ts-expect-error It was not searched.
search.bestParams.metric;

const piped = await gridSearch(scaled, { "model.nNeighbors": [1], "scale.withMean": [true, false] }, X, y);
expectTypeOf(piped.bestParams["scale.withMean"]).toEqualTypeOf<boolean>();
expectTypeOf(piped.bestModel.steps.scale.transform).toBeFunction();

const several = await gridSearch(knn, [{ nNeighbors: [1] }, { weights: ["distance"] }], X, y, {
  refit: false,
});
expectTypeOf(several.bestParams.nNeighbors).toEqualTypeOf<number | undefined>();
expectTypeOf(several.bestModel).toBeUndefined();

const regression = await randomSearch(knnRegressor(), { nNeighbors: uniformInteger(1, 9) }, X, [1, 2]);
expectTypeOf(regression.bestModel.predict(X)).toEqualTypeOf<Float64Array>();

const compared = await compareLearners({ knn, tree: decisionTreeClassifier() }, X, y);
expectTypeOf(compared.bestParams.learner).toEqualTypeOf<"knn" | "tree">();
expectTypeOf(compared.bestModel.predict(X)).toEqualTypeOf<("cat" | "dog")[]>();

const table = Table.fromColumns({ x: [1, 2] });
const sound = { nNeighbors: [1, 2] };
await gridSearch(knn, sound, table, table.column("x"));
await gridSearch(knn as Classifier, { anything: [1] }, X, y);
await halvingGridSearch(decisionTreeClassifier(), { minSamplesLeaf: [1, 2] }, X, y, { resource: "maxDepth" });
await crossValidate(knn, X, y, {
  scoring: ["kappa", f1, logLoss, rocAuc, (truth, predicted) => Number(truth[0] === predicted[0])],
});
await crossValidate(knnRegressor(), X, [1, 2], {
  scoring: [
    rmse,
    { name: "first", greaterIsBetter: false, score: (truth, predicted) => truth[0] - predicted[0] },
  ],
});
await crossValidate(knnRegressor(), table, table.column("x"), {
  scoring: [rmse, (truth: number[]) => truth[0]],
});
await crossValidate(knn, X, y, {
  scoring: { name: "first", greaterIsBetter: true, scoreProbabilities: (_, chances) => chances.get(0, 0) },
});

const misspelt = { nNeighbors: [1], wieghts: ["distance"] };
// @ts-expect-error There is no such option.
await gridSearch(knn, { neighbours: [1] }, X, y);
// @ts-expect-error Nor beside one that exists.
await gridSearch(knn, { nNeighbors: [1], neighbours: [1] }, X, y);
// @ts-expect-error Nor in a variable.
await gridSearch(knn, misspelt, X, y);
// @ts-expect-error Nor in a list of grids.
await gridSearch(knn, [sound, misspelt], X, y);
// @ts-expect-error Nor in a random search.
await randomSearch(knn, misspelt, X, y);
// @ts-expect-error A pipeline's options name their step.
await gridSearch(scaled, { nNeighbors: [1] }, X, y);
// @ts-expect-error The value has the wrong type.
await gridSearch(knn, { weights: ["nearest"] }, X, y);
// @ts-expect-error The values must be a list.
await gridSearch(knn, { nNeighbors: 3 }, X, y);
// @ts-expect-error A grid cannot hold a distribution.
await gridSearch(knn, { nNeighbors: uniformInteger(1, 9) }, X, y);
// @ts-expect-error The distribution has the wrong type.
await randomSearch(knn, { weights: uniform(0, 1) }, X, y);
// @ts-expect-error There is no such resource.
await halvingGridSearch(knn, sound, X, y, { resource: "trees" });
// @ts-expect-error There is no such metric.
await crossValidate(knn, X, y, { scoring: "acuracy" });
// @ts-expect-error A transformer predicts nothing.
await crossValidate(standardScaler(), X, y);
