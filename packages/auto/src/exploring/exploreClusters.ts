import { type ElbowPoint, kMeans, silhouette } from "@ml/cluster";
import { type Clusterer, type ClusterModel, type FitOptions, Matrix, pipeline, toMatrix } from "@ml/core";
import { gatherRows, isPlainObject, option, printing, resolveOptions } from "@ml/core/authoring";
import { CLUSTERING_METHODS, type FittedMethod } from "./clusteringMethods.js";
import type { ExplorationPlan } from "./planExploration.js";
import { type ClusterProfile, profileClusters } from "./profileClusters.js";
import { sampleRows } from "./sampleRows.js";

/** A method that `exploreClusters` can run. */
export type ClusteringMethod = keyof typeof CLUSTERING_METHODS;

/** The options of `exploreClusters`. */
export interface ClusteringOptions extends Omit<FitOptions, "weights"> {
  /** Default "k-means". */
  readonly method?: ClusteringMethod;
  /** The learner's options. Without a number of clusters or an `eps`, one is suggested; k-means then takes `elbow`'s. */
  readonly learnerOptions?: Readonly<Record<string, unknown>>;
}

/** What `exploreClusters` found, as plain data. */
export interface ClusteringReport {
  readonly method: ClusteringMethod;
  /** What was fitted, and what was chosen for it, in words. */
  readonly description: string;
  /** Null unless the k of k-means was suggested. */
  readonly elbow: { readonly curve: readonly ElbowPoint[]; readonly suggestedK: number } | null;
  /** For k-means, the share of the total sum of squares that lies between the clusters. */
  readonly betweenShare: number | null;
  /** The mean over `rowCount` rows that are not noise. Null with fewer than two clusters. */
  readonly silhouette: { readonly mean: number; readonly rowCount: number } | null;
  readonly clusters: readonly ClusterProfile[];
  /** All the columns, from the one in which the clusters differ most. */
  readonly separatingColumns: readonly string[];
  readonly warnings: readonly string[];
}

/** The silhouette takes time in the square of the rows, and a sample of this many gives it to about 0.005. */
const SILHOUETTE_ROWS = 5000;

function sampledSilhouette(X: Matrix, labels: Int32Array, metric: unknown): ClusteringReport["silhouette"] {
  const rows = sampleRows(X.rowCount, SILHOUETTE_ROWS).filter((row) => labels[row] >= 0);
  const sampledLabels = rows.map((row) => labels[row]);
  if (new Set(sampledLabels).size < 2) return null;
  const sample = new Matrix(gatherRows(X.data, X.columnCount, rows), [rows.length, X.columnCount]);
  return { mean: silhouette(sample, sampledLabels, { metric } as object).mean, rowCount: rows.length };
}

/** Clusters a plan's rows. The model includes the plan's steps, so it predicts from the table's own columns. */
export function exploreClusters(
  plan: ExplorationPlan,
  options: ClusteringOptions = {},
): { model: ClusterModel; report: ClusteringReport } {
  const { onProgress, signal, ...given } = options;
  const rules = {
    method: option.oneOf("k-means", Object.keys(CLUSTERING_METHODS) as ClusteringMethod[]),
    learnerOptions: option.custom<Record<string, unknown>>({}, "an object", isPlainObject),
  };
  const { method, learnerOptions } = resolveOptions("exploreClusters", rules, given);

  // The choice of k needs the prepared rows, so it is made inside the pipeline, by a step that stands in for the learner.
  let outcome!: FittedMethod & { X: Matrix };
  const lastStep: Clusterer = {
    ...kMeans(),
    fit(prepared) {
      const X = prepared instanceof Matrix ? prepared : toMatrix(prepared);
      outcome = { X, ...CLUSTERING_METHODS[method](X, learnerOptions, { onProgress, signal }) };
      return outcome.model;
    },
  };
  const model = (pipeline({ ...plan.steps, cluster: lastStep }) as unknown as Clusterer).fit(plan.X);
  const { X, description, search, betweenShare = null } = outcome;
  const report = {
    method,
    description,
    elbow: search ? printing({ curve: search.curve, suggestedK: search.suggestedK }, search.toString) : null,
    betweenShare,
    silhouette: sampledSilhouette(X, model.labels, learnerOptions.metric),
    ...profileClusters(plan.X, model.labels),
    warnings: [...plan.warnings, ...(search?.warnings ?? []), ...outcome.model.warnings],
  };
  return { model, report };
}
