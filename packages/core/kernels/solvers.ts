export { TILE } from "./linalg/tile";
export { BAND_ROWS, factorBandCorner, factorBandPanel } from "./solvers/cholesky";
export { FOLD_ROWS, foldRows } from "./solvers/householder";
export { INVERSE_COLUMNS, invertPanel } from "./solvers/inverse";
