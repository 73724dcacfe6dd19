"""Measures scikit-learn's DBSCAN, or its silhouette of the data's classes. Prints a Measurement as JSON."""

import json
import sys

import numpy as np
from sklearn.cluster import DBSCAN
from sklearn.metrics import silhouette_score
from timing import read_data, timed, watch_memory

job = json.loads(sys.argv[1])
X, y, _, _ = read_data(job)


def noise_share():
    # Its own choice is a tree up to 15 columns, but its brute force is faster from about 6.
    # The brute force has threads of its own, and starting the tree's costs more than small data takes.
    brute = X.shape[1] >= 6
    jobs = None if brute or len(X) < 10_000 else job["threads"]
    model = DBSCAN(**job["options"], algorithm="brute" if brute else "kd_tree", n_jobs=jobs)
    return np.mean(model.fit(X).labels_ < 0)


memory_growth = watch_memory()
loss, times = timed(job["repeats"], noise_share if job["library"] == "dbscan" else lambda: silhouette_score(X, y))
print(json.dumps({"fit": times, "predict": [], "oneRow": [], "loss": float(loss), "peakBytes": memory_growth()}))
