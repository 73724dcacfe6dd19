export type { Algorithm, Metric } from "@ml/core/neighbors";
export { type KnnClassifierModel, knnClassifier } from "./classifier.js";
export { type NearestNeighborsModel, nearestNeighbors } from "./nearestNeighbors.js";
export type { KnnOptions, NearestNeighborsOptions } from "./options.js";
export type { KNeighborsOptions, NeighborList, RadiusNeighborsOptions } from "./queries.js";
export { type KnnRegressorModel, knnRegressor } from "./regressor.js";
