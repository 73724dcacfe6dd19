export { growAlone } from "./growing/alone";
export { beginTree, planSplits } from "./growing/frontier";
export { BLOCK_ROWS, FEATURE_STRIDE, MAX_STRIPE_WIDTH } from "./growing/histogram";
export { settleValues } from "./growing/limits";
export { BIN_SET_WORDS } from "./growing/nodes";
export { addToScores, splitRows } from "./growing/rows";
export { buildShards, searchNodes } from "./growing/search";
export { MEASURED_ROWS, measureGradients, startShard } from "./growing/start";
