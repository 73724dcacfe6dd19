"""What the scripts that measure a native library share."""

import re
import time
from pathlib import Path

import numpy as np


def timed(repeats, call):
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        result = call()
        times.append(1000 * (time.perf_counter() - start))
    return result, times


def watch_memory():
    """Resets Linux's record of the peak, and gives a function for the growth since."""
    if not Path("/proc/self/clear_refs").exists():
        return lambda: None

    def peak():
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])

    Path("/proc/self/clear_refs").write_text("5")
    before = peak()
    return lambda: peak() - before


def read_data(job):
    X, y, test_X, test_y = (np.fromfile(Path(job["folder"], name)) for name in ["X", "y", "testX", "testY"])
    return X.reshape(len(y), -1), y, test_X.reshape(len(test_y), -1), test_y
