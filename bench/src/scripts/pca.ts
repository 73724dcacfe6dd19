// Measures PCA. `predict` is `transform`, and the loss is the share of the variance that is not explained.
import { setThreads, Table } from "@ml/core";
import { type PcaOptions, pca } from "@ml/pca";
import { loadDataset } from "../datasets.js";
import type { Job, Measurement, Ours } from "../measurement.js";
import { contain, settle, time, watchMemory } from "../timing.js";

const ONE_ROW_CALLS = 2000;

const { data, threads, repeats, options, container = "ndarray" }: Job & Ours = JSON.parse(process.argv[2]);
const { decay = 0, ...settings } = options as Partial<PcaOptions> & { decay?: number };
setThreads(threads);

/** Column j, counted from 1, is divided by j to the power `decay`. */
function decayed(table: Table): Table {
  return Table.fromColumns(
    table.columnNames.map((name, column) => {
      const divisor = (column + 1) ** decay;
      return { name, values: (table.column(name) as Float64Array).map((value) => value / divisor) };
    }),
  );
}

const { training, test } = loadDataset(data);
const testTable = decayed(test.X);
const [X, testX, row] = [decayed(training.X), testTable, testTable.take([0])].map((table) =>
  contain(table, container),
);
await settle(repeats);

const memoryGrowth = watchMemory();
const [model, fit] = time(repeats, () => pca(settings).fit(X));
const peakBytes = memoryGrowth();
const [, predict] = time(repeats, () => model.transform(testX));
const [, manyRows] = time(repeats, () => {
  for (let call = 0; call < ONE_ROW_CALLS; call++) model.transform(row);
});

const measurement: Measurement = {
  fit,
  predict,
  oneRow: manyRows.map((total) => total / ONE_ROW_CALLS),
  loss: Number(model.explainedVarianceRatio.reduce((rest, ratio) => rest - ratio, 1).toFixed(12)),
  peakBytes,
};
console.log(JSON.stringify(measurement));
