export { LANES } from "./predicting/batch";
export { descendTrees } from "./predicting/descend";
export { linkNodes } from "./predicting/nodes";
export { MAX_LEAVES, SIEVE_SCRATCH, sieveTrees, TILE_ROWS } from "./predicting/sieve";
export { walkTrees } from "./predicting/walk";
