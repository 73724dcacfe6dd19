"""Trains XGBoost or LightGBM, saves the model for src/scripts/interop.ts, and times loading and predicting."""

import json
import sys
from pathlib import Path

import numpy as np
from timing import read_data, timed

ONE_ROW_CALLS = 200

job = json.loads(sys.argv[1])
options, repeats, threads, classes = job["options"], job["repeats"], job["threads"], job["classCount"]
exchange = Path(options["exchange"])
path = str(exchange / "model.json")
X, y, test_X, _ = read_data(job)
multiclass = {"num_class": classes} if classes > 2 else {}


def xgboost_model():
    import xgboost

    objective = {0: "reg:squarederror", 2: "binary:logistic"}.get(classes, "multi:softprob")
    types = ["c" if column in job["categories"] else "q" for column in range(X.shape[1])]
    data = xgboost.QuantileDMatrix(X, y, feature_types=types, enable_categorical=True, nthread=threads)
    parameters = {"objective": objective, "max_depth": options["depth"], "eta": 0.1, "nthread": threads}
    xgboost.train(parameters | multiclass, data, options["rounds"]).save_model(path)
    # Floats are its fastest input.
    return lambda: xgboost.Booster({"nthread": threads}, model_file=path).inplace_predict, np.float32


def lightgbm_model():
    import lightgbm

    objective = {0: "regression", 2: "binary"}.get(classes, "multiclass")
    data = lightgbm.Dataset(X, y, categorical_feature=job["categories"])
    parameters = {"objective": objective, "num_leaves": 2 ** (options["depth"] - 1), "num_threads": threads}
    lightgbm.train(parameters | multiclass | {"verbose": -1}, data, options["rounds"]).save_model(path)

    def load():
        model = lightgbm.Booster(model_file=path)
        return lambda rows: model.predict(rows, num_threads=threads)

    return load, np.float64


load, dtype = {"XGBoost": xgboost_model, "LightGBM": lightgbm_model}[job["library"]]()
rows = test_X.astype(dtype)
row = rows[:1]
predict, load_times = timed(repeats, load)
predictions, batch_times = timed(repeats, lambda: predict(rows))
_, many_rows = timed(repeats, lambda: [predict(row) for _ in range(ONE_ROW_CALLS)])
test_X.tofile(exchange / "rows")
predictions.astype(np.float64).tofile(exchange / "predictions")
one_row = [total / ONE_ROW_CALLS for total in many_rows]
print(json.dumps({"fit": load_times, "predict": batch_times, "oneRow": one_row, "loss": 0, "peakBytes": None}))
