"""Measures scikit-learn's k-means or fastcluster, as src/scripts/cluster.ts measures ours."""

import json
import sys

import numpy as np
from timing import read_data, timed, watch_memory

ONE_ROW_CALLS = 200

job = json.loads(sys.argv[1])
options, repeats = job["options"], job["repeats"]


def in_blobs(X):
    if not options.get("blobs"):
        return X
    rows, columns = np.indices(X.shape)
    return X + ((rows % options["blobs"]) * 7919 + columns * 5003) ** 2 % 10_007 / 1000


def measure_k_means(X, test_X):
    from sklearn.cluster import KMeans, MiniBatchKMeans
    from threadpoolctl import threadpool_limits

    threadpool_limits(job["threads"])
    shared = {"n_clusters": options["nClusters"], "n_init": options["nInit"], "random_state": 0}
    if "batchSize" in options:
        learner = MiniBatchKMeans(batch_size=options["batchSize"], **shared)
    else:
        learner = KMeans(algorithm=job["library"], **shared)
    growth = watch_memory()
    model, fit = timed(repeats, lambda: learner.fit(X))
    peak = growth()
    _, predict = timed(3 * repeats, lambda: model.predict(test_X))
    row = test_X[:1]
    _, many = timed(repeats, lambda: [model.predict(row) for _ in range(ONE_ROW_CALLS)])
    one_row = [total / ONE_ROW_CALLS for total in many]
    return {"fit": fit, "predict": predict, "oneRow": one_row, "loss": model.inertia_ / len(X), "peakBytes": peak}


def measure_linkage(X):
    import fastcluster

    link = getattr(fastcluster, job["library"])
    growth = watch_memory()
    merges, fit = timed(repeats, lambda: link(X, method=options["linkage"]))
    return {"fit": fit, "predict": [], "oneRow": [], "loss": merges[-1, 2], "peakBytes": growth()}


X, _, test_X, _ = read_data(job)
X, test_X = in_blobs(X), in_blobs(test_X)
print(json.dumps(measure_linkage(X) if "linkage" in options else measure_k_means(X, test_X)))
