import { type DatasetSpec, describeDataset, hasRealData, type SyntheticSpec } from "../datasets.js";
import { withCorpusFile } from "../documents.js";
import { later, type Measurement } from "../measurement.js";
import { duration, printHeader, printRow, significant } from "../report.js";
import { measureOurs, measurePeers, runPeer, runScript } from "../run.js";
import type { Suite } from "./suite.js";

type Options = Record<string, unknown>;
type Case = readonly [
  learner: string,
  estimator: string,
  data: SyntheticSpec | { file: string },
  options?: Options,
  /** scikit-learn's, if they are not ours in snake case. */
  parameters?: Options,
];

const CLASSES = { rows: 20_000, columns: 20, classes: 2, testRows: 10 };
const NUMBERS = { ...CLASSES, classes: 0 };

const CASES: readonly Case[] = [
  ["randomForestRegressor", "ensemble.RandomForestRegressor", { file: "diamonds.csv" }, { nEstimators: 500 }],
  ["randomForestClassifier", "ensemble.RandomForestClassifier", CLASSES],
  ["decisionTreeRegressor", "tree.DecisionTreeRegressor", NUMBERS],
  [
    "gradientBoostingClassifier",
    "ensemble.HistGradientBoostingClassifier",
    CLASSES,
    { nEstimators: 300, maxLeafNodes: 31, earlyStopping: false },
    { max_iter: 300, max_leaf_nodes: 31, early_stopping: false },
  ],
  ["adaBoostClassifier", "ensemble.AdaBoostClassifier", { ...CLASSES, rows: 2000 }],
  ["logisticRegression", "linear_model.LogisticRegression", { ...CLASSES, columns: 100, classes: 10 }],
  ["svr", "svm.SVR", { ...NUMBERS, rows: 5000 }],
  ["knnClassifier", "neighbors.KNeighborsClassifier", { ...CLASSES, rows: 100_000, columns: 16 }],
  [
    "mlpClassifier",
    "neural_network.MLPClassifier",
    { ...CLASSES, rows: 2000, columns: 64 },
    { hiddenLayerSizes: [256, 128], maxIter: 5 },
  ],
  ["kMeans", "cluster.KMeans", CLASSES, { nClusters: 32 }],
  ["pca", "decomposition.PCA", { ...NUMBERS, rows: 5000, columns: 300 }],
  ["standardScaler", "preprocessing.StandardScaler", { ...NUMBERS, rows: 1000, columns: 300 }],
];

function inSnakeCase(options: Options): Options {
  const snake = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(Object.entries(options).map(([name, value]) => [snake(name), value]));
}

function compare(
  data: DatasetSpec,
  [learner, estimator, , options = {}, given]: Case,
  job: { threads: number; repeats: number },
) {
  const parameters = given ?? inSnakeCase(options);
  const ours = measureOurs({ ...job, data }, { learner, options, script: "scripts/saving" });
  const peers = [{ library: "pickle", script: "saving", options: { estimator, parameters } }];
  return savingCells([ours, ...measurePeers({ ...job, data }, peers)]);
}

const TEXT_PIPELINE = "tfidfVectorizer and multinomialNaiveBayes, 20k × 30 words";

function compareOnText(job: { threads: number; repeats: number }, seed: number): string[] {
  return withCorpusFile({ documents: 20_000, words: 30, alphabet: "English", classes: 2 }, seed, (corpus) =>
    savingCells([runScript("scripts/saving", { ...job, corpus }), runPeer("saving", { ...job, corpus })]),
  );
}

function savingCells(both: readonly Measurement[]): string[] {
  const times = (["save", "load"] as const).map((work) => {
    const [our, their] = both.map((measurement) => later(measurement[work] ?? []));
    return `${duration(our)} / ${duration(their)} = **${significant(their / our, 2)}×**`;
  });
  return [...times, both.map(({ savedBytes = 0 }) => significant(savedBytes / 1e6)).join(" / ")];
}

export const savingSpeed: Suite = {
  name: "saving",
  packages: ["core"],
  run({ threads, repeats, seed, wants }) {
    const columns = ["Model", "Save", "Load", "Saved MB"];
    printHeader(
      "To and from memory: ours / the faster of pickle and joblib on scikit-learn's model",
      columns,
    );
    for (const testCase of CASES) {
      const data = { ...testCase[2], seed };
      const name = `${testCase[0]}, ${describeDataset(data)}`;
      if (!wants(name) || ("file" in data && !hasRealData)) continue;
      printRow([name, ...compare(data, testCase, { threads, repeats: "file" in data ? 1 : 5 * repeats })]);
    }
    if (wants(TEXT_PIPELINE))
      printRow([TEXT_PIPELINE, ...compareOnText({ threads, repeats: 5 * repeats }, seed)]);
  },
};
