// Measures dbscan, or the silhouette of the data's classes.
import { dbscan, silhouette } from "@ml/cluster";
import { setThreads } from "@ml/core";
import { loadDataset } from "../datasets.js";
import type { Job, Measurement, Ours } from "../measurement.js";
import { contain, settle, time, watchMemory } from "../timing.js";

const { data, threads, repeats, learner, options }: Job & Ours = JSON.parse(process.argv[2]);
setThreads(threads);
const { training } = loadDataset(data);
const X = contain(training.X, "arrays");
await settle(repeats);

const memoryGrowth = watchMemory();
const [loss, fit] = time(repeats, () =>
  learner === "dbscan"
    ? dbscan(options).fit(X).noiseCount / training.y.length
    : silhouette(X, training.y).mean,
);
const measurement: Measurement = { fit, predict: [], oneRow: [], loss, peakBytes: memoryGrowth() };
console.log(JSON.stringify(measurement));
