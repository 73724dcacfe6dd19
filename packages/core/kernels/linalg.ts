export { addChunks, addStripe, CHUNK_ROWS, centerStripe, closeChunk } from "./linalg/gram";
export { BLOCK_COLUMNS, BLOCK_ROWS, multiplyBlock, packRightPanels, SLAB_DEPTH } from "./linalg/product";
export { STRIPE_PANELS, TILE } from "./linalg/tile";
