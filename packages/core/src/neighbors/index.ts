// Exact distances and searches, for the families that need neighbours.
export { type MeanDistances, meanDistances } from "./meanDistances.js";
export { NeighborIndex, type Neighbors, requireIndexMemory } from "./neighborIndex.js";
export { type Algorithm, algorithmRule } from "./planner.js";
export { type Metric, metricRule, type Points, rowsOf, toPoints } from "./points.js";
export { packIndex, unpackIndex } from "./saving.js";
