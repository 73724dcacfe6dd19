// The works that have a speed floor, each at its usual size, in our library and in its native peers.
import { seededRandom } from "@ml/core";
import type { SyntheticSpec } from "./datasets.js";
import type { Job, Ours, Peer } from "./measurement.js";

export interface Workload {
  readonly name: string;
  readonly shape: SyntheticSpec;
  readonly ours: Ours;
  /** Each of the peers' routes that could be the fastest. */
  readonly peers: readonly Peer[];
  readonly scoring?: Pick<Job, "countsErrors" | "predictsLabels">;
}

/** The same job for all: 100 rounds of depth 6 on every row and column, at rate 0.1, with 255 bins and an L2 penalty of 1. */
export const BOOSTING_OPTIONS = {
  nEstimators: 100,
  maxDepth: 6,
  learningRate: 0.1,
  maxFeatures: 1,
  l2Regularization: 1,
  minSamplesLeaf: 20,
};
export const BOOSTING_PEERS: readonly Peer[] = [
  { library: "XGBoost", options: { max_depth: 6, eta: 0.1, lambda: 1 } },
  {
    library: "LightGBM",
    options: { max_depth: 6, num_leaves: 64, learning_rate: 0.1, lambda_l2: 1, min_data_in_leaf: 20 },
  },
];

/** One of scikit-learn's estimators, named as in "svm.SVC". */
export function estimator(name: string, parameters: object = {}, settings: object = {}): Peer {
  return { library: "estimator", options: { estimator: name, parameters, ...settings } };
}

function trees(name: string, learner: string, rows: number): Workload {
  return {
    name,
    shape: { rows, columns: 20, classes: 2, testRows: 100_000 },
    ours: { learner, options: {} },
    peers: [{ library: "scikit-learn", options: { learner } }],
    scoring: { countsErrors: true },
  };
}

const LONG = { rows: 100_000, columns: 50, classes: 0 };
const FOR_KERNELS = { rows: 10_000, columns: 20, classes: 2, testRows: 2000 };
const K_MEANS = { nClusters: 32, nInit: 1, blobs: 32 };
const TEN_COMPONENTS = { nComponents: 10, decay: 0.5 };

export const WORKLOADS: readonly Workload[] = [
  {
    name: "boosting",
    shape: { rows: 200_000, columns: 28, classes: 2 },
    ours: { learner: "gradientBoostingClassifier", options: BOOSTING_OPTIONS },
    peers: BOOSTING_PEERS,
  },
  trees("forest", "randomForestClassifier", 20_000),
  trees("CART", "decisionTreeClassifier", 50_000),
  {
    name: "least squares",
    shape: LONG,
    ours: { learner: "linearRegression", options: {} },
    peers: [estimator("linear_model.LinearRegression")],
  },
  {
    name: "logistic",
    shape: { ...LONG, classes: 2 },
    ours: { learner: "logisticRegression", options: {} },
    peers: ["lbfgs", "newton-cholesky"].map((solver) =>
      estimator("linear_model.LogisticRegression", { solver }),
    ),
  },
  {
    name: "lasso",
    shape: LONG,
    ours: { learner: "lasso", options: { alpha: 0.01 } },
    peers: [true, false].map((precompute) => estimator("linear_model.Lasso", { alpha: 0.01, precompute })),
  },
  {
    name: "SVC",
    shape: FOR_KERNELS,
    ours: { learner: "svc", options: {} },
    peers: [estimator("svm.SVC", { gamma: "auto" }, { scale: true })],
    scoring: { predictsLabels: true },
  },
  {
    name: "SVR",
    shape: { ...FOR_KERNELS, classes: 0 },
    ours: { learner: "svr", options: { scale: false } },
    peers: [estimator("svm.SVR", { gamma: "auto" })],
  },
  {
    name: "neighbours",
    shape: { rows: 100_000, columns: 16, classes: 2, testRows: 2000 },
    ours: { learner: "knnClassifier", options: {} },
    peers: [estimator("neighbors.KNeighborsClassifier", { algorithm: "brute" })],
    scoring: { predictsLabels: true },
  },
  {
    name: "k-means",
    shape: { rows: 100_000, columns: 16, classes: 0 },
    ours: { learner: "kMeans", script: "scripts/cluster", options: K_MEANS },
    peers: ["lloyd", "elkan"].map((library) => ({ library, script: "cluster", options: K_MEANS })),
  },
  {
    name: "Ward",
    shape: { rows: 20_000, columns: 8, classes: 0, testRows: 100 },
    ours: { learner: "hierarchical", script: "scripts/cluster", options: { linkage: "ward" } },
    peers: [{ library: "linkage_vector", script: "cluster", options: { linkage: "ward" } }],
  },
  {
    name: "PCA",
    shape: { rows: 50_000, columns: 100, classes: 0, testRows: 50_000 },
    ours: { learner: "pca", script: "scripts/pca", options: TEN_COMPONENTS },
    peers: [{ library: "scikit-learn", script: "pca", options: { ...TEN_COMPONENTS, solver: "auto" } }],
  },
  {
    name: "network",
    shape: { rows: 20_000, columns: 64, classes: 2 },
    ours: {
      learner: "mlpClassifier",
      options: { hiddenLayerSizes: [128], maxIter: 10, nIterNoChange: 10, batchSize: 200 },
    },
    peers: [1, undefined].map((blasThreads) =>
      estimator(
        "neural_network.MLPClassifier",
        { hidden_layer_sizes: [128], max_iter: 10, n_iter_no_change: 10, random_state: 0 },
        { dtype: "float32", blasThreads },
      ),
    ),
  },
];

const JITTER = 0.15;

/** A shape near `times` the usual one. The seed draws it, so each new seed gives one that nobody has tuned to. */
export function drawShape({ shape }: Workload, times: number, seed: number): SyntheticSpec {
  const random = seededRandom(seed + shape.rows + shape.columns);
  const near = (count: number) => Math.round(count * (1 + JITTER * (2 * random.uniform() - 1)));
  return { ...shape, rows: near(times * shape.rows), columns: near(shape.columns) };
}
