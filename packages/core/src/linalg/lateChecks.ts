import type { RowSource } from "../runtime/streamRows.js";

/** The same rows, read as fast as the source can. NaN and infinity may get through. */
export function unchecked(source: RowSource): RowSource {
  return { rowCount: source.rowCount, read: (source.readUnchecked ?? source.read).bind(source) };
}

/**
 * Computes from rows that are not checked as they are read, where the source offers that. NaN and
 * infinity spread through a product, so only if the result has one are the rows read again, to name the cell.
 */
export function withLateChecks<Result>(
  source: RowSource,
  width: number,
  compute: (rows: RowSource) => Result,
  isSound: (result: Result) => boolean,
): Result {
  if (!source.readUnchecked) return compute(source);
  const result = compute(unchecked(source));
  if (!isSound(result)) {
    const cells = new Float64Array(width);
    for (let row = 0; row < source.rowCount; row++) source.read(row, row + 1, cells, 0);
  }
  return result;
}
