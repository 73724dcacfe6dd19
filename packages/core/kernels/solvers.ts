export { factorPanel, PANEL_ROWS, TILE, updatePanel } from "./solvers/cholesky";
export { FOLD_ROWS, foldRows } from "./solvers/householder";
