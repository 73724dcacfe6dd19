// Each method, with the one setting that it cannot do without chosen from the data unless it is given.
import { dbscan, type Elbow, elbow, hierarchical, kMeans } from "@ml/cluster";
import type { ClusterModel, FitOptions, Matrix } from "@ml/core";
import { selectQuantile, selectRows } from "@ml/core/authoring";
import { NeighborIndex } from "@ml/core/neighbors";
import { sampleRows } from "./sampleRows.js";

export interface FittedMethod {
  readonly model: ClusterModel;
  /** What was fitted, and what was chosen for it, in words. */
  readonly description: string;
  readonly search?: Elbow;
  readonly betweenShare?: number;
}

type Method = (X: Matrix, options: Readonly<Record<string, unknown>>, watcher: FitOptions) => FittedMethod;

/** A suggested `eps` makes this share of the rows core points. */
const CORE_SHARE = 0.9;
const EPS_SAMPLE_ROWS = 2000;

const fitKMeans: Method = (X, options, watcher) => {
  const search = options.nClusters === undefined ? elbow(X, { ...options, ...watcher }) : undefined;
  const model = search?.model ?? kMeans(options).fit(X, watcher);
  return {
    model,
    search,
    description: `k-means with k = ${model.clusterCount}${search ? ", at the elbow of the curve below" : ""}`,
    betweenShare: model.betweenSumOfSquares / model.totalSumOfSquares || 0,
  };
};

const fitHierarchical: Method = (X, options, watcher) => {
  const isOpen = options.nClusters === undefined && options.distanceThreshold === undefined;
  const model = hierarchical(isOpen ? { ...options, nClusters: "auto" } : options).fit(X, watcher);
  const reason = isOpen ? ", where the heights jump most" : "";
  return {
    model,
    description: `hierarchical, ${model.linkage} linkage, cut into ${model.clusterCount}${reason}`,
  };
};

function suggestEps(X: Matrix, { minSamples, metric }: ReturnType<typeof dbscan>["options"]): number {
  const index = new NeighborIndex(X.data, X.columnCount, metric);
  const k = Math.min(Math.max(2, minSamples), X.rowCount);
  const queries = selectRows(index.ownRows, X.columnCount, sampleRows(X.rowCount, EPS_SAMPLE_ROWS));
  const reaches = index.nearest(queries, k).distances.filter((_, place) => place % k === k - 1);
  // Where most rows have enough copies of themselves, any small radius will do.
  const eps = selectQuantile(reaches, CORE_SHARE) || 1e-9;
  // Rounded up, so that it can be typed in again, and so that rows on a grid stay within it.
  return Number((1.006 * eps).toPrecision(3));
}

const fitDbscan: Method = (X, options, watcher) => {
  const given = dbscan(options);
  const isOpen = options.eps === undefined;
  const learner = isOpen ? given.with({ eps: suggestEps(X, given.options) }) : given;
  const { eps, minSamples } = learner.options;
  const reason = isOpen ? `, at which about ${100 * CORE_SHARE}% of the rows are core points` : "";
  return {
    model: learner.fit(X, watcher),
    description: `DBSCAN with ${minSamples} rows within eps = ${eps}${reason}`,
  };
};

export const CLUSTERING_METHODS = { "k-means": fitKMeans, hierarchical: fitHierarchical, dbscan: fitDbscan };
