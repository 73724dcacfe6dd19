export { Dense } from "./dense.js";
export { type ArenaRows, type Gram, type GramOptions, gram } from "./gram.js";
export { multiply, type Packed, type ProductOptions, pack } from "./product.js";
