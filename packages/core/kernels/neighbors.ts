export { TILE } from "./linalg/tile";
export { cutStrips, packOwnBlock, SUM_BLOCK_ROWS, sumDistances } from "./neighbors/distanceSums";
export { COSINE, EUCLIDEAN, MANHATTAN } from "./neighbors/distances";
export { BALL_RADIUS, BOX_RADIUS, PANEL_ROWS } from "./neighbors/grid";
export { growTree, LEAF_ROWS, MAX_SAMPLE, NODE_WORDS } from "./neighbors/growTree";
export { askMissed, askOfSample, askWithinGuess } from "./neighbors/guess";
export { TOUCH_BYTES, touchPages } from "./neighbors/pages";
export {
  beginQueries,
  CONNECT,
  DENSE,
  finishQueries,
  NEAREST,
  TASK_QUERIES,
  WITHIN,
} from "./neighbors/query";
export { absorbStandIns, SCAN_SCRATCH, scanRows, snapChunk } from "./neighbors/scan";
export { searchTree } from "./neighbors/searchTree";
export { offerPairs } from "./neighbors/shortlist";
export { TILE_QUERIES } from "./neighbors/tile";
export { encloseBranches, FILL_NODES, fillLeaves } from "./neighbors/tree";
