// Standardising, two columns at a time. With an odd width, the last lane works on whatever follows a row, in vain.
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";

/** So many rows stay in cache while their columns are taken in turn. */
const BLOCK_ROWS: i32 = 16;

/** Its arrays over columns are padded to an even length. */
@unmanaged
class MeasureJob {
  cells: Span<f64>;
  rowCount: i32;
  width: i32;
  /** Each row's share of the weight. */
  shares: Span<f64>;
  /** The mean of x - first row, and that of its magnitude. */
  offsets: Span<f64>;
  spreads: Span<f64>;
  /** The variance, in units of the spread, so that no square overflows or underflows. */
  variances: Span<f64>;
}

/** The module exports this and the next, so that V8 can optimise them in the midst of the first long pass. */
export function addToMeans(job: MeasureJob, start: i32): void {
  const end = min(job.rowCount, start + BLOCK_ROWS);
  for (let column = 0; column < job.width; column += 2) {
    const cells = job.cells.from(column);
    const origins = cells.vector(0);
    let offsets = job.offsets.vector(column);
    let spreads = job.spreads.vector(column);
    for (let row = start; row < end; row++) {
      const terms = f64x2.mul(
        f64x2.splat(job.shares[row]),
        f64x2.sub(cells.vector(row * job.width), origins),
      );
      offsets = f64x2.add(offsets, terms);
      spreads = f64x2.add(spreads, f64x2.abs(terms));
    }
    job.offsets.setVector(column, offsets);
    job.spreads.setVector(column, spreads);
  }
}

export function addToVariances(job: MeasureJob, start: i32): void {
  const end = min(job.rowCount, start + BLOCK_ROWS);
  for (let column = 0; column < job.width; column += 2) {
    const cells = job.cells.from(column);
    const origins = cells.vector(0);
    const offsets = job.offsets.vector(column);
    const spreads = job.spreads.vector(column);
    let variances = job.variances.vector(column);
    for (let row = start; row < end; row++) {
      const distances = f64x2.div(
        f64x2.sub(f64x2.sub(cells.vector(row * job.width), origins), offsets),
        spreads,
      );
      variances = Vector.line(variances, f64x2.mul(f64x2.splat(job.shares[row]), distances), distances);
    }
    job.variances.setVector(column, variances);
  }
}

export function measure(job: MeasureJob): void {
  for (let start = 0; start < job.rowCount; start += BLOCK_ROWS) addToMeans(job, start);
  for (let start = 0; start < job.rowCount; start += BLOCK_ROWS) addToVariances(job, start);
}

@unmanaged
class ScaleJob {
  cells: Span<f64>;
  rowCount: i32;
  width: i32;
  /** The length of a scaled row. Any room after its cells gets a 1, and then zeros. */
  stride: i32;
  origins: Span<f64>;
  offsets: Span<f64>;
  deviations: Span<f64>;
  /** It is added to each value and taken away again. */
  rounder: f64;
  /** Of the scaled values. NaN after an overflow. */
  greatestMagnitude: f64;
}

class Pair {
  @inline static scaled(job: ScaleJob, cells: Span<f64>, column: i32): v128 {
    const rounder = f64x2.splat(job.rounder);
    const gaps = f64x2.sub(
      f64x2.sub(cells.vector(column), job.origins.vector(column)),
      job.offsets.vector(column),
    );
    return f64x2.sub(f64x2.add(f64x2.div(gaps, job.deviations.vector(column)), rounder), rounder);
  }
}

/** In place. It works from the last cell back, so that the rows can spread out. */
export function scaleRows(job: ScaleJob): void {
  const width = job.width;
  let greatest = f64x2.splat(0);
  let zerosOrNaN = greatest;
  for (let row = job.rowCount - 1; row >= 0; row--) {
    const source = job.cells.from(row * width);
    const target = job.cells.from(row * job.stride);
    for (let column = width; column < job.stride; column++) target[column] = column === width ? 1 : 0;
    for (let column = (width - 1) & -2; column >= 0; column -= 2) {
      let values = Pair.scaled(job, source, column);
      if (column + 1 < width) target.setVector(column, values);
      else {
        values = Vector.firsts(values, values);
        target[column] = f64x2.extract_lane(values, 0);
      }
      greatest = f64x2.pmax(greatest, f64x2.abs(values));
      zerosOrNaN = f64x2.add(zerosOrNaN, f64x2.sub(values, values));
    }
  }
  job.greatestMagnitude =
    max(f64x2.extract_lane(greatest, 0), f64x2.extract_lane(greatest, 1)) + Vector.sumOfLanes(zerosOrNaN);
}
