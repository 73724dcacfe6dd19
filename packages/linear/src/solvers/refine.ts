import { addMultiple, invertUpper, qrTriangle } from "@ml/core/solvers";
import { type Factor, forEachAugmentedRow, weightedRows } from "./factor.js";
import { decimalRemainder, preciseDot } from "./precision.js";
import type { RegressionProblem } from "./rows.js";

/**
 * The upper triangular M for which A M = [Q, residuals], in the factor's frame. It is R⁻¹ of the design,
 * with (-coefficients, 1) as its last column.
 */
export interface Solution {
  readonly matrix: Float64Array;
  /** What the first row of M would be if the columns were not centred. */
  readonly uncenteredRow: Float64Array;
  readonly residualLength: number;
}

function solutionMatrix(triangle: Float64Array, size: number): Float64Array {
  return invertUpper(triangle.with(size * size - 1, 1), size);
}

/** Overwrites the row with its product with an upper triangle. */
function multiplyRow(row: Float64Array, upperTriangle: Float64Array): Float64Array {
  for (let column = row.length - 1; column >= 0; column--)
    row[column] = preciseDot(row, upperTriangle, column);
  return row;
}

/** The row (1, sign × centres) of A, in the factor's units. */
function centerRow({ centers, units }: Factor, sign: number): Float64Array {
  return centers.map((center, column) => (column === 0 ? 1 : (sign * center) / units[column]));
}

export function solveFactor(factor: Factor): Solution {
  const { triangle, size } = factor;
  const matrix = solutionMatrix(triangle, size);
  const uncenteredRow = multiplyRow(centerRow(factor, -1), matrix);
  return { matrix, uncenteredRow, residualLength: triangle[size * size - 1] };
}

/** The columns of A that hold only short decimals, as those read from text do. They are taken as written. */
function decimalColumns(problem: RegressionProblem): boolean[] {
  const isDecimal = new Array<boolean>(problem.width + 2).fill(true);
  forEachAugmentedRow(problem, (cells) => {
    for (let column = 0; column < cells.length; column++)
      isDecimal[column] &&= !Number.isNaN(decimalRemainder(cells[column]));
  });
  return isDecimal;
}

/**
 * One step of iterative refinement, of the coefficients and the triangle together. A M is formed from the
 * untouched data in twice the precision. Its columns are all but orthonormal, so least squares on it loses
 * nothing, and if N solves that problem, M N solves the first. The error that is left in a coefficient
 * is a few rounding errors of its standard error, whatever the conditioning.
 */
export function refine(problem: RegressionProblem, factor: Factor, rough: Solution): Solution {
  const { size, units } = factor;
  const uncentered = rough.matrix.slice();
  uncentered.set(rough.uncenteredRow);
  const isDecimal = decimalColumns(problem);
  const remainders = new Float64Array(size);
  const orthonormal = weightedRows(problem, factor, (cells) => {
    for (let column = 0; column < size; column++) {
      remainders[column] = isDecimal[column] ? decimalRemainder(cells[column]) / units[column] : 0;
      cells[column] /= units[column];
    }
    addMultiple(multiplyRow(cells, uncentered), 1, multiplyRow(remainders, uncentered));
  });
  const triangle = qrTriangle(orthonormal, size);
  const correction = solutionMatrix(triangle, size);

  const matrix = rough.matrix.slice();
  matrix.set(multiplyRow(centerRow(factor, 1), uncentered));
  for (let start = 0; start < matrix.length; start += size)
    multiplyRow(matrix.subarray(start, start + size), correction);
  const uncenteredRow = multiplyRow(rough.uncenteredRow.slice(), correction);
  return { matrix, uncenteredRow, residualLength: triangle[size * size - 1] };
}
