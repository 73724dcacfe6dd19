// The loops of naive Bayes, over a block of compressed rows. The scores are core's sparse product.
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";

/** e to a power below this is taken as 0. */
const LEAST_EXPONENT: f64 = -700;

@unmanaged
class BlockJob {
  rowCount: i32;
  width: i32;
  rowStarts: Span<i32>;
  columns: Span<i32>;
  values: Span<f64>;
  /** Set by `checkCounts`: whether every value is finite and at least 0, and every column exists. */
  isSound: bool;
}

/** Takes the zeros out of `values`, which holds dense rows. Every cell is written, so that no branch is guessed. */
export function compress(job: BlockJob): void {
  const width = job.width;
  const columns = job.columns;
  const values = job.values;
  let count = 0;
  for (let row = 0; row < job.rowCount; row++) {
    const cells = values.from(row * width);
    let column = 0;
    do {
      const value = cells[column];
      columns[count] = column;
      values[count] = value;
      count += i32(value !== 0);
    } while (++column < width);
    job.rowStarts[row + 1] = count;
  }
}

export function checkCounts(job: BlockJob): void {
  const columns = job.columns;
  const values = job.values;
  const count = job.rowStarts[job.rowCount];
  // The cells are read in fours, and an allocation ends on a whole four.
  for (let cell = count; cell % 4 !== 0; cell++) {
    columns[cell] = 0;
    values[cell] = 0;
  }
  const width = i32x4.splat(job.width);
  let sound = i32x4.splat(-1);
  for (let cell = 0; cell < count; cell += 4) {
    const areCounts = v128.and(Pair.areCounts(values.vector(cell)), Pair.areCounts(values.vector(cell + 2)));
    sound = v128.and(sound, v128.and(areCounts, i32x4.lt_u(columns.vector(cell), width)));
  }
  job.isSound = i32x4.all_true(sound);
}

class Pair {
  @inline static areCounts(values: v128): v128 {
    return v128.and(f64x2.ge(values, f64x2.splat(0)), f64x2.lt(values, f64x2.splat(Infinity)));
  }
}

@unmanaged
class CountJob {
  block: BlockJob;
  /** The class and the weight of each of the block's rows. */
  codes: Span<i32>;
  weights: Span<f64>;
  /** For each class in turn, each column's total. */
  counts: Span<f64>;
}

export function addToCounts(job: CountJob): void {
  const block = job.block;
  const columns = block.columns;
  const values = block.values;
  for (let row = 0; row < block.rowCount; row++) {
    const totals = job.counts.from(job.codes[row] * block.width);
    const weight = job.weights[row];
    const end = block.rowStarts[row + 1];
    for (let cell = block.rowStarts[row]; cell < end; cell++) totals[columns[cell]] += weight * values[cell];
  }
}

@unmanaged
class PosteriorJob {
  rowCount: i32;
  classCount: i32;
  logPriors: Span<f64>;
  /** For each row, ln P(row | class), which becomes P(class | row). */
  scores: Span<f64>;
  /** Set if no class could have drawn some row, whose probabilities are then NaN. */
  hasImpossibleRow: bool;
}

/** Even, so that no pair of cells lies in two tasks. */
export const ROWS_PER_TASK: i32 = 64;

/** Bayes's rule. Taking away each row's highest score first keeps the exponentials from all vanishing. */
export function toPosteriors(job: PosteriorJob, task: i32): void {
  const first = task * ROWS_PER_TASK;
  const end = min(first + ROWS_PER_TASK, job.rowCount);
  const logPriors = job.logPriors;
  const cells = job.scores;
  const classCount = job.classCount;
  for (let row = first; row < end; row++) {
    const scores = cells.from(row * classCount);
    let highest = f64x2.splat(-Infinity);
    for (let code = 0; code < classCount; code++) {
      scores[code] += logPriors[code];
      highest = f64x2.pmax(highest, f64x2.splat(scores[code]));
    }
    if (f64x2.extract_lane(highest, 0) === -Infinity) job.hasImpossibleRow = true;
    for (let code = 0; code < classCount; code++) scores[code] -= f64x2.extract_lane(highest, 0);
  }
  for (let cell = first * classCount; cell < end * classCount; cell += 2) {
    const pair = cells.vector(cell);
    cells.setVector(cell, v128.and(Vector.exp(pair), f64x2.gt(pair, f64x2.splat(LEAST_EXPONENT))));
  }
  for (let row = first; row < end; row++) {
    const shares = cells.from(row * classCount);
    let total: f64 = 0;
    for (let code = 0; code < classCount; code++) total += shares[code];
    for (let code = 0; code < classCount; code++) shares[code] /= total;
  }
}
