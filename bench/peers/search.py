"""Measures one of scikit-learn's grid searches, the refit included. Prints a Measurement as JSON."""

import json
import re
import sys
from importlib import import_module

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from timing import read_data, timed


def read_whole(path):
    cells = np.loadtxt(path, delimiter=",", skiprows=1, dtype=str)
    return cells[:, :-1].astype(float), np.unique(cells[:, -1], return_inverse=True)[1]


def snake_case(name):
    return re.sub(r"(?<=[a-z])[A-Z]", lambda letter: f"_{letter[0].lower()}", name)


job = json.loads(sys.argv[1])
options = job["options"]
X, y = read_whole(options["csv"]) if "csv" in options else read_data(job)[:2]
module, name = options["estimator"].rsplit(".", 1)
search = GridSearchCV(
    getattr(import_module(f"sklearn.{module}"), name)(),
    {snake_case(option): values for option, values in options["grid"].items()},
    cv=PredefinedSplit(np.arange(len(y)) % options["folds"]),
    n_jobs=options["jobs"],
)
_, times = timed(job["repeats"], lambda: search.fit(X, y))
print(json.dumps({"fit": times, "loss": 1 - search.best_score_}))
