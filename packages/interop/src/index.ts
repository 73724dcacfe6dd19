export type { ImportedModel } from "./importing/assemble.js";
export { fromLightgbm, type LightgbmOptions } from "./importing/lightgbm.js";
export { fromXgboost, type XgboostOptions } from "./importing/xgboost.js";
