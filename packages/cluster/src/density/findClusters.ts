// DBSCAN (Ester, Kriegel, Sander and Xu, 1996) as three searches, none of which keeps a list of neighbours.
import { indexes, type RowSource } from "@ml/core/authoring";
import { NeighborIndex, rowsOf, takeRows } from "@ml/core/neighbors";

export const NOISE = -1;

/** The core points, which are all that is needed to place any other row. */
export interface Cores {
  readonly index: NeighborIndex;
  readonly clusters: Int32Array;
  readonly eps: number;
}

export interface Clustering {
  readonly cores: Cores;
  readonly coreRows: Int32Array;
  readonly labels: Int32Array;
}

/** The cluster of each query's nearest core point, or noise if none is within eps. */
export function placeRows({ index, clusters, eps }: Cores, queries: RowSource): Int32Array {
  return index.nearestWithin(queries, eps).map((core) => (core < 0 ? NOISE : clusters[core]));
}

export const SEARCH_COUNT = 3;

/** `afterSearch` hears how many of the searches are done. */
export function findClusters(
  all: NeighborIndex,
  { eps, minSamples, weights }: { eps: number; minSamples: number; weights?: Float64Array },
  afterSearch: (completed: number) => void,
): Clustering {
  const { cells, width, metric, algorithm, rowCount } = all;
  const isDense = all.denseRows(eps, minSamples, weights);
  afterSearch(1);
  // A row of weight 0 is as good as absent, so it must not bridge two clusters.
  const isCore = (row: number) => isDense[row] === 1 && weights?.[row] !== 0;
  const coreRows = indexes(rowCount).filter(isCore);
  const otherRows = indexes(rowCount).filter((row) => !isCore(row));

  const index =
    otherRows.length === 0
      ? all
      : new NeighborIndex(takeRows(cells, width, coreRows), width, metric, algorithm);
  const cores = { index, clusters: index.connectedGroups(eps), eps };
  afterSearch(2);
  const otherLabels = placeRows(cores, rowsOf(takeRows(cells, width, otherRows), width));
  afterSearch(3);

  const labels = new Int32Array(rowCount);
  for (let core = 0; core < coreRows.length; core++) labels[coreRows[core]] = cores.clusters[core];
  for (let other = 0; other < otherRows.length; other++) labels[otherRows[other]] = otherLabels[other];
  return { cores, coreRows, labels };
}
