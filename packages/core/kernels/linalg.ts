export { sweepBlocks } from "./linalg/diagonalize";
export { BUNDLE, findEigenvectors } from "./linalg/eigenvectors";
export { addChunks, addStripe, CHUNK_ROWS, closeChunk, packStripe } from "./linalg/gram";
export { mergeTallies } from "./linalg/mergeTallies";
export { BLOCK_ROWS, multiplyBlock, multiplyFewRows, packSharedPanels, SLAB_DEPTH } from "./linalg/product";
export { rescaleRows, storeRows } from "./linalg/storedRows";
export { STRIPE, TILE } from "./linalg/tile";
export { loadMatrix, reflectRow, updateRows } from "./linalg/tridiagonal";
