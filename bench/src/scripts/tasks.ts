// Times one of the tasks that peers/tasks.py has under the same name. Each gives a number by which to compare results.
import { adjustedRandIndex } from "@ml/cluster";
import { type Classifier, pipeline, type Regressor, standardScaler, toMatrix } from "@ml/core";
import { moments } from "@ml/core/authoring";
import * as ensemble from "@ml/ensemble";
import { elasticNet, logisticRegression, ridge } from "@ml/linear";
import { nearestNeighbors } from "@ml/neighbors";
import { oneClassSvm } from "@ml/svm";
import { decisionTreeClassifier, decisionTreeRegressor } from "@ml/tree";
import * as validation from "@ml/validation";
import { loadDataset } from "../datasets.js";
import type { Measurement } from "../measurement.js";
import { settle, startJob } from "../timing.js";
import { BOOSTING_OPTIONS } from "../workloads.js";

const { data, repeats, learner: taskName } = startJob();
const { training, test } = loadDataset(data);
const [X, y, testX, testY] = [toMatrix(training.X), training.y, toMatrix(test.X), test.y];

/** The outer call prepares, and the inner one is timed. */
type Task = () => () => number | Promise<number>;

const mean = (values: ArrayLike<number>) => moments(Float64Array.from(values)).mean;
const errorOf =
  (learner: Classifier): Task =>
  () =>
  () =>
    1 - validation.accuracy(testY, learner.fit(X, y).predict(testX));
const rmseOf =
  (learner: Regressor): Task =>
  () =>
  () =>
    validation.rmse(testY, learner.fit(X, y).predict(testX));
const classifiers = [logisticRegression(), decisionTreeClassifier({ maxDepth: 6 })];
const regressors = [ridge(), decisionTreeRegressor({ maxDepth: 6 })];

const TASKS: Record<string, Task> = {
  baggingClassifier: errorOf(ensemble.baggingClassifier()),
  baggingRegressor: rmseOf(ensemble.baggingRegressor()),
  adaBoostClassifier: errorOf(ensemble.adaBoostClassifier()),
  adaBoostRegressor: rmseOf(ensemble.adaBoostRegressor()),
  extraTreesRegressor: rmseOf(ensemble.extraTreesRegressor({ nEstimators: 20 })),
  votingClassifier: errorOf(ensemble.votingClassifier({ estimators: classifiers, voting: "soft" })),
  stackingRegressor: rmseOf(ensemble.stackingRegressor({ estimators: regressors, finalEstimator: ridge() })),
  elasticNet: rmseOf(elasticNet({ alpha: 0.01 })),
  pipeline: errorOf(pipeline({ scale: standardScaler(), model: logisticRegression() })),
  oneClassSvm: () => () => mean(oneClassSvm({ nu: 0.1, scale: false }).fit(X).predict(testX)),
  nearestNeighbors: () => () =>
    mean(
      nearestNeighbors()
        .fit(X)
        .kNeighbors(testX)
        .map(({ distances }) => distances[4]),
    ),
  shap() {
    const model = ensemble.gradientBoostingRegressor(BOOSTING_OPTIONS).fit(X, y);
    return () => mean(model.shap(testX)[0].contributions.data.map(Math.abs));
  },
  permutationImportance() {
    const model = ridge().fit(X, y);
    return () => validation.permutationImportance(model, X, y)[0].importance;
  },
  partialDependence() {
    const model = ridge().fit(X, y);
    return () => validation.partialDependence(model, X, 0, { gridResolution: 50 })[0].average;
  },
  crossValidate: () => async () =>
    (await validation.crossValidate(ridge(), X, y, { cv: validation.kFold({ folds: 5 }) })).mean.r2 as number,
  trainTestSplit: () => () => validation.trainTestSplit(X, y, { testSize: 0.25 }).yTest.length,
  adjustedRandIndex() {
    const others = Int32Array.from(y, (label, row) => (row % 3 === 0 ? row % 7 : label));
    return () => adjustedRandIndex(y, others);
  },
};

const task = TASKS[taskName]();
await settle(repeats);
const measurement: Pick<Measurement, "fit"> & { loss?: number } = { fit: [] };
while (measurement.fit.length <= repeats) {
  const start = performance.now();
  measurement.loss = await task();
  measurement.fit.push(performance.now() - start);
}
console.log(JSON.stringify(measurement));
