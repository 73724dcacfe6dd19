import type { MergeLog } from "./mergeLog.js";

/** Clusters that go by the numbers of their first rows, so that cluster 0 always exists. */
export interface Clusters {
  /** The nearest other cluster; of several, the lowest. */
  nearestTo(cluster: number): number;
  /** Merges the second into the first, which is lower, and gives the height at which they join. */
  merge(kept: number, absorbed: number): number;
}

/**
 * The nearest-neighbour chain (Murtagh 1983): step from a cluster to its nearest neighbour until two are
 * each other's. Under these linkages a union is no nearer to any cluster than the nearer of its parts. So
 * that pair would be merged sooner or later, the rest of the chain stays valid, and 3n searches suffice.
 */
export function mergeAlongChain(clusters: Clusters, log: MergeLog): void {
  const chain: number[] = [];
  const isInChain = new Uint8Array(log.rowCount);
  while (log.clusterCount > 1) {
    const next = chain.length > 0 ? clusters.nearestTo(chain[chain.length - 1]) : 0;
    if (!isInChain[next]) {
      chain.push(next);
      isInChain[next] = 1;
      continue;
    }
    const tip = chain[chain.length - 1];
    // `next` is the link before the tip, unless rounding has closed a longer loop of all but equal steps.
    while (isInChain[next]) isInChain[chain.pop() as number] = 0;
    log.add(tip, next, clusters.merge(Math.min(tip, next), Math.max(tip, next)));
  }
}
