export type { ImportedModel } from "./importing/assemble.js";
export { fromLightgbm, type LightgbmOptions } from "./importing/lightgbm.js";
export { fromXgboost, type XgboostOptions } from "./importing/xgboost.js";
export type { OnnxOptions } from "./onnx/inputs.js";
export { toOnnx } from "./onnx/toOnnx.js";
