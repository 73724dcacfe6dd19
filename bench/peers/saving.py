"""Measures pickle and joblib on one of scikit-learn's models, and reports the faster at each job."""

import io
import json
import pickle
import sys
import warnings
from importlib import import_module
from pathlib import Path
from statistics import median

import joblib
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from timing import read_data, timed


def joblib_dumps(model):
    file = io.BytesIO()
    joblib.dump(model, file)
    return file.getvalue()


def fit_on_table(job):
    module, name = job["options"]["estimator"].rsplit(".", 1)
    model = getattr(import_module(f"sklearn.{module}"), name)(**job["options"]["parameters"])
    if "n_jobs" in model.get_params() and module == "ensemble":
        model.set_params(n_jobs=job["threads"])
    X, y, _, _ = read_data(job)
    return model.fit(X, y)


def fit_on_text(job):
    corpus = json.loads(Path(job["corpus"]).read_text())
    return make_pipeline(TfidfVectorizer(), MultinomialNB()).fit(corpus["documents"], corpus["labels"])


warnings.simplefilter("ignore", ConvergenceWarning)
job = json.loads(sys.argv[1])
model = fit_on_text(job) if "corpus" in job else fit_on_table(job)

saves, loads = [], []
for dumps, read in [(joblib_dumps, joblib.load), (lambda model: pickle.dumps(model, protocol=5), pickle.load)]:
    saved, times = timed(job["repeats"], lambda: dumps(model))
    saves.append(times)
    loads.append(timed(job["repeats"], lambda: read(io.BytesIO(saved)))[1])
print(json.dumps({"save": min(saves, key=median), "load": min(loads, key=median), "savedBytes": len(saved)}))
