export { FEATURE_STRIDE, MAX_STRIPE_WIDTH } from "./growing/histogram";
export { addLeafValues, splitRows } from "./growing/rows";
export { buildShards, searchNodes } from "./growing/search";
export { MEASURED_ROWS, measureGradients, startTree } from "./growing/start";
export { SCANS_APART } from "./growing/tree";
