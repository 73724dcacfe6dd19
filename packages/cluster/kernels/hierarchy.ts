export { COSINE, EUCLIDEAN, MANHATTAN } from "@ml/core/kernels/neighbors/distances";
export { arrangeCentroids, LEAF_SIZE, LEAVES_PER_BRANCH, mergeCentroids } from "./hierarchy/centroids";
export {
  AVERAGE,
  COMPLETE,
  dropAbsorbed,
  fillStrip,
  findNearestInMatrix,
  MATRIX_TASK_CLUSTERS,
  mergeInMatrix,
  rescaleStrip,
  SINGLE,
  STRIP_ROWS,
  WARD,
  WEIGHTED,
} from "./hierarchy/distanceMatrix";
export { approachTree, joinTree, TREE_BLOCK_ROWS, TREE_TASK_ROWS } from "./hierarchy/spanningTree";
export { findOneWardNeighbor, findWardNeighbors, QUERIES_PER_TASK } from "./hierarchy/wardSearch";
