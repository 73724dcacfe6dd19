export { assignRows } from "./kMeans/assign";
export { MAX_GROUPS, PANEL_CENTERS, placeCenters } from "./kMeans/centers";
export { measureOwnDistances } from "./kMeans/measure";
export { labelNewRows, measureAllDistances, PANEL_ROWS } from "./kMeans/newRows";
export { SCRATCH_PER_THREAD } from "./kMeans/partition";
export { prepareRows, TASK_ROWS } from "./kMeans/rows";
export { acceptCandidate, orderSeeds, tryCandidates } from "./kMeans/seeding";
export { addRows, applyMoves, moveCentersToMeans, recountTotals } from "./kMeans/totals";
export { transferRows } from "./kMeans/transfer";
