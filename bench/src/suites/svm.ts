import { type DatasetSpec, describeDataset, hasRealData, isRegression } from "../datasets.js";
import type { Ours, Peer } from "../measurement.js";
import { printHeader, printRow, SPEED_COLUMNS, significant, speedCells } from "../report.js";
import { measureOurs, measurePeers } from "../run.js";
import { estimator } from "../workloads.js";
import type { Suite, SuiteOptions } from "./suite.js";

type Shape = { readonly file: string } | Omit<Exclude<DatasetSpec, { file: string }>, "seed">;

/** Our options, and the same in scikit-learn's words. */
type Variant = readonly [label: string, ours: object, theirs: object];

const DEFAULTS: Variant = ["", {}, {}];
const LARGE_C: Variant = [", C = 100", { C: 100 }, { C: 100 }];
const CUBIC: Variant = [", cubic", { kernel: "poly" }, { kernel: "poly" }];
const HINGE: Variant = [", hinge", { loss: "hinge" }, { loss: "hinge" }];

/**
 * The peer standardises in a pipeline. It would not standardise a target, so for regression neither side
 * scales anything: the synthetic columns are standard already.
 */
function pair(isLinear: boolean, data: DatasetSpec, [, options, parameters]: Variant): [Ours, Peer[]] {
  const scale = !isRegression(data);
  const name = scale ? "SVC" : "SVR";
  const learner = isLinear ? `linearS${name.slice(1).toLowerCase()}` : name.toLowerCase();
  const theirs = { ...(isLinear ? {} : { gamma: "auto" }), ...parameters };
  const peer = estimator(`svm.${isLinear ? "Linear" : ""}${name}`, theirs, { scale });
  return [{ learner, options: { scale, ...options } }, [peer]];
}

function compareSpeed(
  isLinear: boolean,
  cases: readonly (readonly [Shape, Variant])[],
  options: SuiteOptions,
): void {
  const { threads, repeats, seed, wants } = options;
  const peer = isLinear ? "liblinear" : "libsvm";
  printHeader(
    `Support vector machines: ours / ${peer} in scikit-learn. Loss is the error rate, or RMSE`,
    SPEED_COLUMNS,
  );
  for (const [shape, variant] of cases) {
    const job = { data: { ...shape, seed }, threads, repeats, predictsLabels: true };
    const [ours, peers] = pair(isLinear, job.data, variant);
    const name = `${ours.learner}, ${describeDataset(job.data)}${variant[0]}`;
    if (!wants(name) || ("file" in shape && !hasRealData)) continue;
    printRow([name, ...speedCells(measureOurs(job, ours), measurePeers(job, peers))]);
  }
}

const USUAL = { rows: 10_000, columns: 20, classes: 2, testRows: 2000 };
const WIDE = { ...USUAL, rows: 4000, columns: 200, testRows: 1000 };
const SMALL = { rows: 150, columns: 4, classes: 3 };

export const kernelMachineSpeed: Suite = {
  name: "kernelSvm",
  packages: ["svm"],
  run: (options) =>
    compareSpeed(
      false,
      [
        [USUAL, DEFAULTS],
        [{ ...USUAL, classes: 0 }, DEFAULTS],
        [{ ...USUAL, columns: 2 }, DEFAULTS],
        [{ ...USUAL, columns: 2, classes: 0 }, DEFAULTS],
        [WIDE, DEFAULTS],
        [{ ...WIDE, classes: 0 }, DEFAULTS],
        [{ ...USUAL, rows: 4000, columns: 5 }, LARGE_C],
        [{ ...USUAL, rows: 5000 }, CUBIC],
        [SMALL, DEFAULTS],
        [{ file: "digits.csv" }, DEFAULTS],
        [{ file: "spambase.csv" }, DEFAULTS],
      ],
      options,
    ),
};

const LONG = { rows: 100_000, columns: 50, classes: 2 };

export const linearMachineSpeed: Suite = {
  name: "linearSvm",
  packages: ["svm"],
  run: (options) =>
    compareSpeed(
      true,
      [
        [LONG, DEFAULTS],
        [{ ...LONG, rows: 20_000 }, HINGE],
        [{ ...LONG, rows: 20_000, classes: 0 }, DEFAULTS],
        [{ ...LONG, rows: 20_000, classes: 10 }, DEFAULTS],
        [{ ...LONG, columns: 2 }, DEFAULTS],
        [{ ...LONG, rows: 5000, columns: 500 }, DEFAULTS],
        [{ ...LONG, rows: 5000, columns: 500 }, HINGE],
        [{ ...LONG, rows: 500, columns: 2000 }, DEFAULTS],
        [{ ...LONG, rows: 500, columns: 2000 }, HINGE],
        [SMALL, DEFAULTS],
      ],
      options,
    ),
};

const CALIBRATED: readonly Shape[] = [
  ...["breast_cancer.csv", "spambase.csv", "mammography.csv", "digits.csv"].map((file) => ({ file })),
  { ...USUAL, rows: 3000 },
  { ...WIDE, rows: 2000 },
  { ...SMALL, testRows: 2000 },
];

export const probabilityQuality: Suite = {
  name: "svmProbabilities",
  packages: ["svm"],
  run({ threads, seed, wants }) {
    printHeader("Held-out log loss of svc, and of libsvm's five-fold calibration", [
      "Data",
      "Ours",
      "libsvm",
    ]);
    for (const shape of CALIBRATED) {
      const job = { data: { ...shape, seed }, threads, repeats: 0 };
      const name = describeDataset(job.data);
      if (!wants(name) || ("file" in shape && !hasRealData)) continue;
      const [ours, peers] = pair(false, job.data, ["", {}, { probability: true, random_state: seed }]);
      const losses = [measureOurs(job, ours), ...measurePeers(job, peers)].map(({ loss }) =>
        significant(loss),
      );
      printRow([name, ...losses]);
    }
  },
};
