// Changes each cell of a block by its column's rule: what the scalers and the imputer do.
import { Span } from "./span";

/** A cell x becomes (x - origin) / unit × factor + base, held between `low` and `high`. */
@unmanaged
class CellMapJob {
  cells: Span<f64>;
  rowCount: i32;
  width: i32;
  origins: Span<f64>;
  units: Span<f64>;
  factors: Span<f64>;
  bases: Span<f64>;
  lows: Span<f64>;
  highs: Span<f64>;
  /** What a missing cell becomes. */
  fills: Span<f64>;
  /** Set if a cell was infinite before it was changed. */
  hadInfinity: i32;
}

function mapPair(job: CellMapJob, column: i32): void {
  const origin = job.origins.vector(column);
  const unit = job.units.vector(column);
  const factor = job.factors.vector(column);
  const base = job.bases.vector(column);
  const low = job.lows.vector(column);
  const high = job.highs.vector(column);
  const fill = job.fills.vector(column);
  const width = job.width;
  // The neighbour of an odd last column belongs to the next row.
  const isAlone = column + 1 === width;
  let largest = f64x2.splat(0);
  let cells = job.cells.from(column);
  for (let rowsLeft = job.rowCount; rowsLeft > 0; rowsLeft--, cells = cells.from(width)) {
    const values = isAlone ? f64x2.splat(cells[0]) : cells.vector(0);
    // pmin and pmax keep their first operand if either is NaN.
    largest = f64x2.pmax(largest, f64x2.abs(values));
    const moved = f64x2.add(f64x2.mul(f64x2.div(f64x2.sub(values, origin), unit), factor), base);
    const result = v128.bitselect(f64x2.pmax(f64x2.pmin(moved, high), low), fill, f64x2.eq(values, values));
    if (isAlone) cells[0] = f64x2.extract_lane(result, 0);
    else cells.setVector(0, result);
  }
  if (v128.any_true(f64x2.eq(largest, f64x2.splat(Infinity)))) job.hadInfinity = 1;
}

export function mapCells(job: CellMapJob): void {
  for (let column = 0; column < job.width; column += 2) mapPair(job, column);
}
