// Ridge regression with more columns than rows. The solution is a combination of the rows, β = Xᵀa, where
// (XXᵀ + αI) a = y, so the work grows with the square of the rows. With α = 0 it is the shortest β that fits.
import { type Arena, type RowSource, sum, withArena } from "@ml/core/authoring";
import { Dense, multiply } from "@ml/core/linalg";
import {
  cholesky,
  dot,
  dropColumn,
  errorMagnification,
  qrTriangle,
  solveCholesky,
  solveUpper,
} from "@ml/core/solvers";
import { MAX_MAGNIFICATION } from "./normalEquations.js";
import { type RidgeSolver, ridgeSolver } from "./ridge.js";
import { centerTargets, matrixRows, overflowError, type RegressionProblem } from "./rows.js";
import { standardize } from "./standardized.js";

/** A row is dependent if those before it leave no more than this share of its length. */
const DEPENDENT_SHARE = 1e-12;

/** The weighted problem as a plain one: centred rows and targets, times the roots of weights that add up to 1. */
function whiten(arena: Arena, problem: RegressionProblem) {
  const { rows, width, intercept } = problem;
  const squares = new Float64Array(width);
  const data = standardize(arena, problem, (deviations) => {
    squares.set(deviations.map((deviation) => deviation ** 2));
    return deviations.map(() => 1);
  });
  const roots = data.weights.view.slice(0, rows.rowCount).map(Math.sqrt);
  const cells = data.cells.view;
  // Timestamps are left a little off centre by the rounding of their means.
  const remainders = new Float64Array(width);
  for (let row = 0; row < rows.rowCount && intercept; row++) {
    const weight = roots[row] ** 2;
    for (let column = 0; column < width; column++)
      remainders[column] += weight * cells[row * data.stride + column];
  }
  for (let row = 0; row < rows.rowCount; row++) {
    for (let column = 0, at = row * data.stride; column < width; column++, at++)
      cells[at] = roots[row] * (cells[at] - remainders[column]);
  }
  const { center, unit, deviations } = centerTargets(problem);
  const X = new Dense(data.cells, rows.rowCount, width, data.stride);
  const y = deviations.map((deviation, row) => roots[row] * deviation * unit);
  return { X, y, roots, squares, remainders, center, centers: data.centers };
}

function product(left: Dense, right: Dense, lowerOnly = false): Float64Array {
  return withArena((arena) => {
    const out = Dense.allocate(arena, left.rowCount, right.columnCount);
    multiply(left, right, out, { lowerOnly });
    return (lowerOnly ? out.transposed : out).toArray();
  });
}

/** Gives undefined if XXᵀ + αI is too ill-conditioned. Centring leaves XXᵀ singular along `flat`, where y has no part. */
function solveByCholesky(
  outer: Float64Array,
  y: Float64Array,
  alpha: number,
  flat?: Float64Array,
): Float64Array | undefined {
  const size = y.length;
  const triangle = outer.slice();
  const meanDiagonal = sum(y.map((_, row) => outer[row * (size + 1)])) / size;
  for (let row = 0; row < size; row++) {
    for (let column = row; flat && column < size; column++)
      triangle[row * size + column] += meanDiagonal * flat[row] * flat[column];
    triangle[row * (size + 1)] += alpha;
  }
  const isSound =
    cholesky(triangle, size).length === 0 && errorMagnification(triangle, size) <= MAX_MAGNIFICATION;
  return isSound ? solveCholesky(triangle, size, y.slice()) : undefined;
}

/** With Xᵀ = QR and β = Qz, the problem becomes ridge regression of y on Rᵀ, and then a = R⁻¹z. */
function qrSolver(X: Dense, y: Float64Array): (alpha: number) => Float64Array {
  const size = y.length;
  const columns: RowSource = {
    rowCount: X.columnCount,
    read: (start, end, into, offset) => into.set(X.transposed.rows(start, end).toArray(), offset),
  };
  const triangle = qrTriangle(columns, size);
  const transposed = () => triangle.map((_, at) => triangle[(at % size) * size + Math.floor(at / size)]);
  const rows = transposed();
  for (let row = 0; row < size; row++) {
    const cells = rows.subarray(row * size, (row + 1) * size);
    if (triangle[row * (size + 1)] <= DEPENDENT_SHARE * Math.sqrt(dot(cells, cells)))
      dropColumn(triangle, size, row);
  }
  const { solve } = ridgeSolver({
    rows: matrixRows(transposed(), size),
    width: size,
    targets: y,
    intercept: false,
  });
  return (alpha) => solveUpper(triangle, size, solve(alpha).coefficients);
}

/** The solver lasts as long as the arena's scope. */
export function wideRidgeSolver(arena: Arena, problem: RegressionProblem): RidgeSolver {
  const { X, y, roots, squares, remainders, center, centers } = whiten(arena, problem);
  const totalWeight = problem.weights ? sum(problem.weights) : y.length;
  const outer = product(X, X.transposed, true);
  if (!outer.every(Number.isFinite)) throw overflowError();
  let solveByQr: ReturnType<typeof qrSolver> | undefined;

  function rowFactors(alpha: number): Float64Array {
    const quick = solveByCholesky(outer, y, alpha, problem.intercept ? roots : undefined);
    if (quick) return quick;
    solveByQr ??= qrSolver(X, y);
    return solveByQr(alpha);
  }
  return {
    squares: () => squares.map((square) => square * totalWeight),
    solve(alpha) {
      const factors = rowFactors(alpha / totalWeight);
      const coefficients = withArena(() =>
        product(X.transposed, Dense.copy(arena, factors, factors.length, 1)),
      );
      return { coefficients, centers, valueAtCenters: center - dot(coefficients, remainders), aliased: [] };
    },
  };
}
