export { type DbscanModel, type DbscanOptions, dbscan } from "./dbscan.js";
export { type ClusterSilhouette, type Silhouette, type SilhouetteOptions, silhouette } from "./silhouette.js";
