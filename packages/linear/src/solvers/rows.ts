import { moments, type RowSource } from "@ml/core/authoring";

/** Rows of X, and what is to be predicted from them. */
export interface RegressionProblem {
  /** With no column of ones. */
  readonly rows: RowSource;
  readonly width: number;
  readonly targets: Float64Array;
  /** None is negative, and one at least is positive. */
  readonly weights?: Float64Array | undefined;
  readonly intercept: boolean;
}

/** A row-major matrix as a source of rows. */
export function matrixRows(cells: Float64Array, width: number, rowCount = cells.length / width): RowSource {
  return {
    rowCount,
    read: (start, end, into, offset) => into.set(cells.subarray(start * width, end * width), offset),
  };
}

export function countWeightedRows({ rows, weights }: Pick<RegressionProblem, "rows" | "weights">): number {
  return weights?.reduce((count, weight) => count + Number(weight > 0), 0) ?? rows.rowCount;
}

/** The indexes below `count` that pass a test. A typed array's own `filter` is several times slower. */
export function indexesWhere(count: number, test: (index: number) => boolean): Int32Array {
  const passed = new Int32Array(count);
  let length = 0;
  for (let index = 0; index < count; index++) if (test(index)) passed[length++] = index;
  return passed.subarray(0, length);
}

const CELLS_PER_TILE = 4096;

/** Calls `visit` for each row from `start` up to `end`, whose cells begin at `cells[offset]`. */
export function forEachRow(
  { rows, width }: Pick<RegressionProblem, "rows" | "width">,
  visit: (cells: Float64Array, offset: number, row: number) => void,
  start = 0,
  end = rows.rowCount,
): void {
  const tileRows = Math.min(end - start, Math.ceil(CELLS_PER_TILE / (width + 1)));
  const tile = new Float64Array(tileRows * width);
  for (let first = start; first < end; first += tileRows) {
    const last = Math.min(end, first + tileRows);
    rows.read(first, last, tile, 0);
    for (let row = first; row < last; row++) visit(tile, (row - first) * width, row);
  }
}

/** The targets as center + unit × deviations, where the deviations have a mean square near 1. */
export function centerTargets({ targets, weights, intercept }: RegressionProblem) {
  const hasWeight = (_: number, row: number) => weights?.[row] !== 0;
  const { mean, deviation } = weights
    ? moments(targets.filter(hasWeight), weights.filter(hasWeight))
    : moments(targets);
  const center = intercept ? mean : 0;
  const unit = Math.hypot(deviation, mean - center) || 1;
  return {
    center,
    unit,
    deviations: targets.map((target, row) => (hasWeight(target, row) ? (target - center) / unit : 0)),
  };
}

export function overflowError(): RangeError {
  return new RangeError("The values of X are so large that their squares overflow. Rescale the columns.");
}
