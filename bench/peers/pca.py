"""Measures scikit-learn's PCA, as src/scripts/pca.ts measures ours."""

import json
import sys

import numpy as np
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits
from timing import read_data, timed, watch_memory

ONE_ROW_CALLS = 200

job = json.loads(sys.argv[1])
options, repeats = job["options"], job["repeats"]
threadpool_limits(job["threads"])
X, _, test_X, _ = read_data(job)
divisors = np.arange(1, X.shape[1] + 1) ** options.get("decay", 0)
X /= divisors
test_X /= divisors
row = test_X[:1]

analysis = PCA(options.get("nComponents"), random_state=0)
learner = make_pipeline(StandardScaler(), analysis) if options.get("scale") else analysis
memory_growth = watch_memory()
model, fit_times = timed(repeats, lambda: learner.fit(X))
peak = memory_growth()
_, transform_times = timed(repeats, lambda: model.transform(test_X))
_, many_rows = timed(repeats, lambda: [model.transform(row) for _ in range(ONE_ROW_CALLS)])
measurement = {
    "fit": fit_times,
    "predict": transform_times,
    "oneRow": [total / ONE_ROW_CALLS for total in many_rows],
    "loss": round(1 - analysis.explained_variance_ratio_.sum(), 12),
    "peakBytes": peak,
}
print(json.dumps(measurement))
