// The values of linear functions, valueAtCenters + Σ coefficient × (cell - center), for a block of rows.
// Several sums go on at once, and each is added up in the same order wherever it falls among them.
import { Span } from "../span";
import { Vector } from "../vectorMath";

/** Several lines are padded with zeros to a multiple of this. */
export const GROUP: i32 = 4;

@unmanaged
class LinesJob {
  width: i32;
  lineCount: i32;
  centers: Span<f64>;
  /** A row for each line. */
  coefficients: Span<f64>;
  valuesAtCenters: Span<f64>;

  cells: Span<f64>;
  rowCount: i32;
  rowsPerTask: i32;
  /** Row by row. */
  out: Span<f64>;
  /** Set if a value is not finite. */
  overflowed: bool;
}

class Pair {
  /** Sums take the columns in pairs. They start from this: the gap in the first of an odd number, or else zeros. */
  @inline static firstGap(job: LinesJob, cells: Span<f64>): v128 {
    return f64x2(job.width & 1 ? cells[0] - job.centers[0] : 0, 0);
  }

  @inline static write(job: LinesJob, row: i32, line: i32, sums: v128): void {
    if (row >= job.rowCount || line >= job.lineCount) return;
    const value = job.valuesAtCenters[line] + Vector.sumOfLanes(sums);
    job.out[row * job.lineCount + line] = value;
    if (value - value !== 0) job.overflowed = true;
  }

  @inline static writeFour(job: LinesJob, row: i32, first: i32, a: v128, b: v128, c: v128, d: v128): void {
    Pair.write(job, row, first, a);
    Pair.write(job, row, first + 1, b);
    Pair.write(job, row, first + 2, c);
    Pair.write(job, row, first + 3, d);
  }
}

/** Past the end of the block, the last row stands in. */
function rowAt(job: LinesJob, row: i32): Span<f64> {
  return job.cells.from(min(row, job.rowCount - 1) * job.width);
}

function oneLineOnOneRow(job: LinesJob, row: i32): void {
  const width = job.width;
  const line = job.coefficients;
  const centers = job.centers;
  const cells = rowAt(job, row);
  let sums = f64x2.mul(line.vector(0), Pair.firstGap(job, cells));
  for (let column = width & 1; column < width; column += 2)
    sums = Vector.line(sums, line.vector(column), f64x2.sub(cells.vector(column), centers.vector(column)));
  Pair.write(job, row, 0, sums);
}

function oneLineOnFourRows(job: LinesJob, row: i32): void {
  const width = job.width;
  const line = job.coefficients;
  const allCenters = job.centers;
  const rowA = rowAt(job, row);
  const rowB = rowAt(job, row + 1);
  const rowC = rowAt(job, row + 2);
  const rowD = rowAt(job, row + 3);
  let a = f64x2.mul(line.vector(0), Pair.firstGap(job, rowA));
  let b = f64x2.mul(line.vector(0), Pair.firstGap(job, rowB));
  let c = f64x2.mul(line.vector(0), Pair.firstGap(job, rowC));
  let d = f64x2.mul(line.vector(0), Pair.firstGap(job, rowD));
  for (let column = width & 1; column < width; column += 2) {
    const slopes = line.vector(column);
    const centers = allCenters.vector(column);
    a = Vector.line(a, slopes, f64x2.sub(rowA.vector(column), centers));
    b = Vector.line(b, slopes, f64x2.sub(rowB.vector(column), centers));
    c = Vector.line(c, slopes, f64x2.sub(rowC.vector(column), centers));
    d = Vector.line(d, slopes, f64x2.sub(rowD.vector(column), centers));
  }
  Pair.write(job, row, 0, a);
  Pair.write(job, row + 1, 0, b);
  Pair.write(job, row + 2, 0, c);
  Pair.write(job, row + 3, 0, d);
}

function fourLinesOnTwoRows(job: LinesJob, row: i32, first: i32): void {
  const width = job.width;
  const centers = job.centers;
  const upperRow = rowAt(job, row);
  const lowerRow = rowAt(job, row + 1);
  const lineA = job.coefficients.from(first * width);
  const lineB = lineA.from(width);
  const lineC = lineB.from(width);
  const lineD = lineC.from(width);
  let upper = Pair.firstGap(job, upperRow);
  let lower = Pair.firstGap(job, lowerRow);
  let upperA = f64x2.mul(upper, lineA.vector(0));
  let upperB = f64x2.mul(upper, lineB.vector(0));
  let upperC = f64x2.mul(upper, lineC.vector(0));
  let upperD = f64x2.mul(upper, lineD.vector(0));
  let lowerA = f64x2.mul(lower, lineA.vector(0));
  let lowerB = f64x2.mul(lower, lineB.vector(0));
  let lowerC = f64x2.mul(lower, lineC.vector(0));
  let lowerD = f64x2.mul(lower, lineD.vector(0));
  for (let column = width & 1; column < width; column += 2) {
    upper = f64x2.sub(upperRow.vector(column), centers.vector(column));
    lower = f64x2.sub(lowerRow.vector(column), centers.vector(column));
    upperA = Vector.line(upperA, upper, lineA.vector(column));
    lowerA = Vector.line(lowerA, lower, lineA.vector(column));
    upperB = Vector.line(upperB, upper, lineB.vector(column));
    lowerB = Vector.line(lowerB, lower, lineB.vector(column));
    upperC = Vector.line(upperC, upper, lineC.vector(column));
    lowerC = Vector.line(lowerC, lower, lineC.vector(column));
    upperD = Vector.line(upperD, upper, lineD.vector(column));
    lowerD = Vector.line(lowerD, lower, lineD.vector(column));
  }
  Pair.writeFour(job, row, first, upperA, upperB, upperC, upperD);
  Pair.writeFour(job, row + 1, first, lowerA, lowerB, lowerC, lowerD);
}

/** `rowsPerTask` is a multiple of GROUP. */
export function evaluateLines(job: LinesJob, task: i32): void {
  const start = task * job.rowsPerTask;
  const end = min(job.rowCount, start + job.rowsPerTask);
  if (job.lineCount === 1) {
    for (let row = start; row < end; row += GROUP) {
      if (row + 1 === end) oneLineOnOneRow(job, row);
      else oneLineOnFourRows(job, row);
    }
    return;
  }
  for (let row = start; row < end; row += 2) {
    for (let line = 0; line < job.lineCount; line += GROUP) fourLinesOnTwoRows(job, row, line);
  }
}
