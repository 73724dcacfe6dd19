// DBSCAN (Ester, Kriegel, Sander and Xu, 1996) as three searches, none of which keeps a list of neighbours.
import { gatherRows, type RowSource } from "@ml/core/authoring";
import { NeighborIndex, rowsOf } from "@ml/core/neighbors";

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

function rowsMarked(marks: Uint8Array, mark: number): Int32Array {
  const rows = new Int32Array(marks.length);
  let count = 0;
  for (let row = 0; row < marks.length; row++) if (marks[row] === mark) rows[count++] = row;
  return rows.subarray(0, count);
}

/** An index of some rows. If they are most of them, it takes over the cells of `all`. */
function keepOnly(
  { cells, width, metric, algorithm, rowCount }: NeighborIndex,
  rows: Int32Array,
): NeighborIndex {
  const room = 2 * rows.length > rowCount ? cells.subarray(0, rows.length * width) : undefined;
  return new NeighborIndex(gatherRows(cells, width, rows, room), width, metric, algorithm);
}

/** It may overwrite the cells of `all`. `afterSearch` hears how many of the searches are done. */
export function findClusters(
  all: NeighborIndex,
  { eps, minSamples, weights }: { eps: number; minSamples: number; weights?: Float64Array },
  afterSearch: (completed: number) => void,
): Clustering {
  const { cells, width, rowCount } = all;
  const isDense = all.denseRows(eps, minSamples, weights);
  afterSearch(1);
  // A row of weight 0 is as good as absent, so it must not bridge two clusters.
  const isCore = weights ? isDense.map((dense, row) => (weights[row] === 0 ? 0 : dense)) : isDense;
  const [otherRows, coreRows] = [0, 1].map((mark) => rowsMarked(isCore, mark));
  const others = rowsOf(gatherRows(cells, width, otherRows), width);
  const index = otherRows.length === 0 ? all : keepOnly(all, coreRows);
  const cores = { index, clusters: index.connectedGroups(eps), eps };
  afterSearch(2);
  const otherLabels = placeRows(cores, others);
  afterSearch(3);

  const labels = new Int32Array(rowCount);
  for (let core = 0; core < coreRows.length; core++) labels[coreRows[core]] = cores.clusters[core];
  for (let other = 0; other < otherRows.length; other++) labels[otherRows[other]] = otherLabels[other];
  return { cores, coreRows, labels };
}
