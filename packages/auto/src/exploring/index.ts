export type { UnusedColumn } from "./chooseColumns.js";
export { describeExploration } from "./describeExploration.js";
export { type ExplorationOptions, type ExplorationPlan, planExploration } from "./planExploration.js";
