import type { SparseMatrix } from "@ml/core";
import { type Arena, countOf, requireMemory } from "@ml/core/authoring";
import { type Dense, padToTiles } from "@ml/core/linalg";
import {
  measureSparse,
  multiplySparse,
  multiplySparseTransposed,
  type Sparse,
  type SparseColumns,
  type StoredSparse,
  storeSparse,
  transposeSparse,
} from "@ml/core/solvers";
import { rowsPerTaskFor, type WeightedRows } from "../rowLoss.js";
import { type Columns, weightShares } from "../rows.js";
import { type ScaleRule, scalesFor } from "../scales.js";

/** Sparse X in the arena. Its columns are the slots of `measured`, and then the intercept. */
export interface SparseStandardized extends WeightedRows, StoredSparse {
  readonly measured: SparseColumns;
  /** A second copy, for the solvers that work a column at a time. */
  readonly transposed: Sparse | undefined;
  readonly scales: Float64Array;
  /** Of each stored column. The intercept's counts as 0. */
  readonly means: Float64Array;
}

const LEAST_ROWS_PER_TASK = 1024;

export function standardizeSparse(
  arena: Arena,
  matrix: SparseMatrix,
  columns: Columns,
  scaleRule: ScaleRule,
  { byColumns = false } = {},
): SparseStandardized {
  const cellCount = matrix.values.length;
  requireMemory(
    (byColumns ? 24 : 12) * cellCount + 64 * matrix.rowCount,
    () => `Holding ${countOf(cellCount, "cell")}`,
  );
  const measured = measureSparse(arena, matrix, columns);
  const scales = scalesFor(measured.deviations, scaleRule, measured.used);
  const stored = storeSparse(arena, measured, scales);
  const means = new Float64Array(scales.length + 1);
  for (let slot = 0; slot < scales.length; slot++)
    means[slot] = (measured.means[slot] - stored.centers[slot]) * scales[slot];
  const rowCount = padToTiles(matrix.rowCount);
  const weights = arena.allocate(Float64Array, rowCount);
  weights.view.set(weightShares(columns));
  return {
    ...stored,
    measured,
    transposed: byColumns ? transposeSparse(arena, stored.rows) : undefined,
    scales,
    means,
    rowCount,
    weights,
    rowsPerTask: rowsPerTaskFor(rowCount, LEAST_ROWS_PER_TASK),
  };
}

/** Xᵀ: the copy that is kept, or else one that lasts as long as the arena's scope. */
export function transposeOf(arena: Arena, { rows, transposed }: SparseStandardized): Sparse {
  return transposed ?? transposeSparse(arena, rows);
}

/** out = Xᵀ · right, where `right` is row-major. */
export function multiplyTransposed({ rows, transposed }: SparseStandardized, right: Dense, out: Dense): void {
  if (transposed) multiplySparse(transposed, right, out);
  else multiplySparseTransposed(rows, right, out);
}
