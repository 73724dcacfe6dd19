export type { UnusedColumn } from "./chooseColumns.js";
export { describeClusters } from "./describeClusters.js";
export { describeExploration } from "./describeExploration.js";
export {
  type ClusteringMethod,
  type ClusteringOptions,
  type ClusteringReport,
  exploreClusters,
} from "./exploreClusters.js";
export { exploreComponents, mostComponents, type Projection } from "./exploreComponents.js";
export { type ExplorationOptions, type ExplorationPlan, planExploration } from "./planExploration.js";
export type { ClusterProfile } from "./profileClusters.js";
export { sampleRows } from "./sampleRows.js";
