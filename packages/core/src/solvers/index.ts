// Factorisations and optimisers that more than one family needs.
export { cholesky, solveCholesky } from "./cholesky.js";
export { withLargeMember } from "./largeMember.js";
export {
  type LbfgsOptions,
  type LbfgsProgress,
  type LbfgsResult,
  lbfgs,
  type Preconditioner,
} from "./lbfgs.js";
export { type Evaluated, evaluate, type Objective, searchLine } from "./lineSearch.js";
export { areFiniteLines, interceptOf, type Line, packLines, parseLines } from "./lines.js";
export { Predictor } from "./predictor.js";
export { dropColumn, qrTriangle } from "./qr.js";
export {
  copyDense,
  multiplySparse,
  multiplySparseTransposed,
  Sparse,
  sparseGram,
  sparseOperator,
  transposeSparse,
} from "./sparse.js";
export {
  isWorthCompressing,
  measureSparse,
  type SparseColumns,
  type StoredSparse,
  storeSparse,
} from "./sparseColumns.js";
export {
  droppedColumns,
  errorMagnification,
  invertUpper,
  solveUpper,
  solveUpperTransposed,
} from "./triangular.js";
export { addMultiple, dot } from "./vectors.js";
