"""Measures statsmodels' OLS or logistic regression, with its p-values. Prints a Measurement as JSON."""

import json
import sys

import numpy as np
import statsmodels.api as sm
from timing import read_data, timed, watch_memory

ONE_ROW_CALLS = 100


def design(X, job, levels):
    """The model matrix is made before the clock starts, since statsmodels is slower through formulas."""
    numbers = np.delete(X, job["categories"], axis=1)
    indicators = [X[:, [column]] == np.arange(1, count) for column, count in zip(job["categories"], levels)]
    return np.column_stack([np.ones(len(X)), numbers, *indicators])


def measure(job):
    X, y, test_X, test_y = read_data(job)
    levels = [int(X[:, column].max()) + 1 for column in job["categories"]]
    X, test_X = design(X, job, levels), design(test_X, job, levels)
    repeats = job["repeats"]

    def fit():
        # Its fastest routes: Logit beats GLM, and QR beats the default pseudo-inverse.
        if job["classCount"]:
            result = sm.Logit(y, X, hasconst=True, check_rank=False).fit(disp=False)
        else:
            result = sm.OLS(y, X, hasconst=True).fit(method="qr")
        return result, result.pvalues

    memory_growth = watch_memory()
    (result, _), fit_times = timed(repeats, fit)
    peak = memory_growth()
    predicted, predict_times = timed(repeats, lambda: result.predict(test_X))
    _, many_rows = timed(2 * repeats, lambda: [result.predict(test_X[row][None]) for row in range(ONE_ROW_CALLS)])
    if job["classCount"]:
        loss = -np.mean(np.log(np.where(test_y == 1, predicted, 1 - predicted)))
    else:
        loss = np.sqrt(np.mean((predicted - test_y) ** 2))
    one_row = [total / ONE_ROW_CALLS for total in many_rows]
    return {"fit": fit_times, "predict": predict_times, "oneRow": one_row, "loss": loss, "peakBytes": peak}


print(json.dumps(measure(json.loads(sys.argv[1]))))
