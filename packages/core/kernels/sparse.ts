export { addShards, scatterRow, scatterShard } from "./solvers/scatter";
export { addGramRow, CELLS_PER_TASK, copyMatrix, multiplyRows, transposeRows } from "./solvers/sparse";
export { concludeTallies, storeBlock, tallyBlock } from "./solvers/sparseColumns";
