export { LANES } from "./predicting/batch";
export { MAX_LEAVES, SIEVE_SCRATCH, sieveTrees, TILE_ROWS } from "./predicting/sieve";
export { linkNodes, walkTrees } from "./predicting/walk";
