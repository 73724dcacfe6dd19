export { Dense, type Floats } from "./dense.js";
export { type ArenaRows, type Gram, type GramOptions, gram, heaviestRow } from "./gram.js";
export { withLateChecks } from "./lateChecks.js";
export { multiply, type Packed, type ProductOptions, pack, padToTiles } from "./product.js";
export {
  denseOperator,
  krylovBlockSize,
  type LinearOperator,
  type RandomizedSvdOptions,
  randomizedSvd,
} from "./randomizedSvd.js";
export { type RoughGram, roughGram } from "./roughGram.js";
export { svd } from "./svd.js";
export { countResolved, type Decomposition, symmetricEigen, type VectorCount } from "./symmetricEigen.js";
