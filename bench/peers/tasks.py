"""Times one of the tasks that src/scripts/tasks.ts has under the same name."""

import json
import sys

import numpy as np
import xgboost
from sklearn import ensemble, inspection, metrics, model_selection
from sklearn.linear_model import ElasticNet, LogisticRegression, Ridge
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from timing import read_data, timed

job = json.loads(sys.argv[1])
X, y, test_X, test_y = read_data(job)
jobs = job["options"]["jobs"]


def error_of(learner):
    return lambda: lambda: np.mean(learner.fit(X, y).predict(test_X) != test_y)


def rmse_of(learner):
    return lambda: lambda: np.sqrt(np.mean((learner.fit(X, y).predict(test_X) - test_y) ** 2))


def shap():
    options = {"max_depth": 6, "eta": 0.1, "nthread": job["threads"]}
    model = xgboost.train(options, xgboost.DMatrix(X, y), 100)
    return lambda: np.abs(model.predict(xgboost.DMatrix(test_X), pred_contribs=True)[:, :-1]).mean()


def permutation_importance():
    model = Ridge().fit(X, y)
    return lambda: inspection.permutation_importance(model, X, y, n_jobs=jobs).importances_mean.max()


def partial_dependence():
    model = Ridge().fit(X, y)
    return lambda: inspection.partial_dependence(model, X, [0], grid_resolution=50).average[0, 0]


def adjusted_rand_index():
    rows = np.arange(len(y))
    labels, others = y.astype(int), np.where(rows % 3 == 0, rows % 7, y).astype(int)
    return lambda: metrics.adjusted_rand_score(labels, others)


classifiers = [("line", LogisticRegression()), ("tree", DecisionTreeClassifier(max_depth=6))]
regressors = [("line", Ridge()), ("tree", DecisionTreeRegressor(max_depth=6))]

TASKS = {
    "baggingClassifier": error_of(ensemble.BaggingClassifier(n_jobs=jobs, random_state=0)),
    "baggingRegressor": rmse_of(ensemble.BaggingRegressor(n_jobs=jobs, random_state=0)),
    "adaBoostClassifier": error_of(ensemble.AdaBoostClassifier(random_state=0)),
    "adaBoostRegressor": rmse_of(ensemble.AdaBoostRegressor(random_state=0)),
    "extraTreesRegressor": rmse_of(ensemble.ExtraTreesRegressor(20, n_jobs=jobs, random_state=0)),
    "votingClassifier": error_of(ensemble.VotingClassifier(classifiers, voting="soft")),
    "stackingRegressor": rmse_of(ensemble.StackingRegressor(regressors, Ridge(), n_jobs=jobs)),
    "elasticNet": rmse_of(ElasticNet(0.01, precompute=True)),
    "pipeline": error_of(make_pipeline(StandardScaler(), LogisticRegression())),
    "oneClassSvm": lambda: lambda: OneClassSVM(nu=0.1, gamma="auto").fit(X).predict(test_X).mean(),
    "nearestNeighbors": lambda: lambda: NearestNeighbors().fit(X).kneighbors(test_X)[0][:, 4].mean(),
    "shap": shap,
    "permutationImportance": permutation_importance,
    "partialDependence": partial_dependence,
    "crossValidate": lambda: lambda: model_selection.cross_val_score(Ridge(), X, y, n_jobs=jobs).mean(),
    "trainTestSplit": lambda: lambda: len(model_selection.train_test_split(X, y, test_size=0.25)[3]),
    "adjustedRandIndex": adjusted_rand_index,
}

loss, times = timed(job["repeats"], TASKS[job["library"]]())
print(json.dumps({"fit": times, "loss": float(loss)}))
