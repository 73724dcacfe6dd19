export { LANES } from "./predicting/batch";
export { descendTrees, ROWS_AT_ONCE } from "./predicting/descend";
export { keyNodes } from "./predicting/keyedNodes";
export { linkNodes } from "./predicting/nodes";
export { MAX_LEAVES, SIEVE_SCRATCH, sieveTrees, TILE_ROWS } from "./predicting/sieve";
export { walkTrees } from "./predicting/walk";
