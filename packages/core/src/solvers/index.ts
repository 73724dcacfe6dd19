// Factorisations and optimisers that more than one family needs.
export { cholesky, solveCholesky } from "./cholesky.js";
export { dropColumn, qrTriangle } from "./qr.js";
export { droppedColumns, invertUpper, solveUpper, solveUpperTransposed } from "./triangular.js";
