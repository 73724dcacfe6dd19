export { growTree } from "./cart/grow";
export { ENTROPY, GINI, VARIANCE } from "./cart/job";
export { rankColumn, SORT_COUNTS, transposeRows } from "./cart/ranks";
