// The randomized solver for an X of mostly zeros. Centring would fill those in, so it is applied to the
// products instead: with r the roots of the rows' shares and m the scaled means, the matrix is Z − r mᵀ.
import { SparseMatrix } from "@ml/core";
import { type Arena, UNCLEARED, withArena } from "@ml/core/authoring";
import { Dense, type LinearOperator, multiply } from "@ml/core/linalg";
import {
  copyDense,
  multiplySparse,
  multiplySparseTransposed,
  Sparse,
  sparseOperator,
} from "@ml/core/solvers";
import type { Columns, Moments } from "../columns.js";
import { columnsFrom, iterate, type Problem, type Solution } from "./problem.js";

const CELLS_OF_LONG_COLUMN = 128;

/** Calls `visit` with each stored cell of the rows that have weight. */
function eachCell(
  { rowCount, rowStarts, columns, values }: SparseMatrix,
  weights: Float64Array | undefined,
  visit: (column: number, value: number, weight: number) => void,
): void {
  for (let row = 0; row < rowCount; row++) {
    const weight = weights ? weights[row] : 1;
    if (weight === 0) continue;
    for (let cell = rowStarts[row]; cell < rowStarts[row + 1]; cell++)
      visit(columns[cell], values[cell], weight);
  }
}

/**
 * A column with no zeros, such as one of timestamps, is measured from one of its values. Any other is
 * measured from 0, which is one of its values too, and so cannot be very many deviations from its mean.
 */
function measure(matrix: SparseMatrix, { weights, totalWeight }: Problem): Moments {
  const [origin, offsets, variances, storedWeights] = [0, 1, 2, 3].map(
    () => new Float64Array(matrix.columnCount),
  );
  eachCell(matrix, weights, (column, value, weight) => {
    storedWeights[column] += weight;
    if (storedWeights[column] === totalWeight) origin[column] = value;
  });
  eachCell(matrix, weights, (column, value, weight) => {
    offsets[column] += (weight / totalWeight) * (value - origin[column]);
  });
  eachCell(matrix, weights, (column, value, weight) => {
    variances[column] += (weight / totalWeight) * (value - origin[column] - offsets[column]) ** 2;
  });
  for (let column = 0; column < variances.length; column++)
    variances[column] += ((totalWeight - storedWeights[column]) / totalWeight) * offsets[column] ** 2;
  return { origin, offsets, variances };
}

/** The stored cells of Z. */
function standardizedValues(
  matrix: SparseMatrix,
  roots: Float64Array,
  { origin, scales }: Columns,
): Float64Array {
  const { rowCount, rowStarts, columns, values } = matrix;
  const standardized = new Float64Array(values.length);
  for (let row = 0; row < rowCount; row++) {
    for (let cell = rowStarts[row]; cell < rowStarts[row + 1]; cell++)
      standardized[cell] = (roots[row] * (values[cell] - origin[columns[cell]])) / scales[columns[cell]];
  }
  return standardized;
}

/** Where the columns are long, a copy of the transpose would be most of the memory, and saves little time. */
function operatorOf(arena: Arena, matrix: SparseMatrix): LinearOperator {
  const { rowCount, columnCount, rowStarts } = matrix;
  if (rowStarts[rowCount] < CELLS_OF_LONG_COLUMN * columnCount) return sparseOperator(arena, matrix);
  const rows = Sparse.copy(arena, matrix);
  return {
    rowCount,
    columnCount,
    apply: (vectors, out) => multiplySparse(rows, vectors.transposed, out.transposed),
    applyTransposed: ({ transposed: given }, out) =>
      withArena(() => {
        const isRowMajor = given.columnStride === 1 && given.rowStride === given.columnCount;
        const right = isRowMajor
          ? given
          : copyDense(arena, given, Dense.allocate(arena, rowCount, given.columnCount, UNCLEARED));
        multiplySparseTransposed(rows, right, out.transposed);
      }),
  };
}

/** out −= (vectors · along) acrossᵀ, where `along` and `across` are single rows. */
function subtractOuterProduct(vectors: Dense, along: Dense, across: Dense, out: Dense): void {
  withArena((arena) => {
    const parts = Dense.allocate(arena, vectors.rowCount, 1, UNCLEARED);
    multiply(vectors, along.transposed, parts);
    const subtracting = { factor: -1, accumulate: true };
    if (out.columnStride === 1) multiply(parts, across, out, subtracting);
    else multiply(across.transposed, parts.transposed, out.transposed, subtracting);
  });
}

function lessMeans(
  arena: Arena,
  matrix: LinearOperator,
  roots: Float64Array,
  means: Float64Array,
): LinearOperator {
  const [rootRow, meanRow] = [roots, means].map((values) => Dense.copy(arena, values, 1, values.length));
  return {
    ...matrix,
    apply(vectors, out) {
      matrix.apply(vectors, out);
      subtractOuterProduct(vectors, meanRow, rootRow, out);
    },
    applyTransposed(vectors, out) {
      matrix.applyTransposed(vectors, out);
      subtractOuterProduct(vectors, rootRow, meanRow, out);
    },
  };
}

/** Where Z is only X / √n, no copy of the values is made. */
function iterateAsItIs(matrix: SparseMatrix, problem: Problem) {
  const found = withArena((arena) =>
    iterate({ ...operatorOf(arena, matrix), isSparse: true }, problem, problem.options.maxIter),
  );
  return { ...found, values: found.values.map((value) => value / matrix.rowCount) };
}

export function solveSparse(problem: Problem): Solution {
  const { rows, weights, totalWeight, centered, options } = problem;
  const matrix = rows.toSparse();
  const { rowCount, shape, rowStarts, columns } = matrix;
  const described = columnsFrom(measure(matrix, problem), problem);
  if (!centered && !weights && !options.scale) return { ...iterateAsItIs(matrix, problem), ...described };
  const { offsets, scales } = described.columns;
  const roots = (weights ?? new Float64Array(rowCount).fill(1)).map((weight) =>
    Math.sqrt(weight / totalWeight),
  );
  return withArena((arena) => {
    const values = standardizedValues(matrix, roots, described.columns);
    const stored = operatorOf(arena, new SparseMatrix({ rowStarts, columns, values }, shape));
    const means = offsets.map((offset, column) => offset / scales[column]);
    const operator = centered ? lessMeans(arena, stored, roots, means) : stored;
    return { ...iterate({ ...operator, isSparse: true }, problem, options.maxIter), ...described };
  });
}
