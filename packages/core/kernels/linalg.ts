export { sweepBlocks } from "./linalg/diagonalize";
export { BUNDLE, findEigenvectors } from "./linalg/eigenvectors";
export { addChunks, addStripe, CHUNK_ROWS, closeChunk, packStripe } from "./linalg/gram";
export { BLOCK_COLUMNS, BLOCK_ROWS, multiplyBlock, packRightPanels, SLAB_DEPTH } from "./linalg/product";
export { addRoughChunks } from "./linalg/roughGram";
export { PANEL_BYTES, STRIPE, TILE } from "./linalg/tile";
export { reflectRow, updateRows } from "./linalg/tridiagonal";
