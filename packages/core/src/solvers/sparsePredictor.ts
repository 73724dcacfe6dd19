// Lines on sparse rows, at a cost that follows the stored cells. Each cell is read once, so a kernel
// would lose more in copying the rows, and a wide model, into the arena than it could gain.
import { checkLayout } from "../data/sparseChecks.js";
import type { SparseMatrix } from "../data/sparseMatrix.js";
import { roundUp } from "../math/indexes.js";
import { sumError } from "../math/roundingErrors.js";
import type { Line } from "./lines.js";

/** So many lines are evaluated in one reading of a row. */
const GROUP = 4;

function dotOfCells(
  columns: Int32Array,
  gaps: Float64Array,
  line: Float64Array,
  start: number,
  end: number,
): number {
  let even = 0;
  let odd = 0;
  let cell = start;
  for (; cell + 3 < end; cell += 4) {
    even += gaps[cell] * line[columns[cell]] + gaps[cell + 2] * line[columns[cell + 2]];
    odd += gaps[cell + 1] * line[columns[cell + 1]] + gaps[cell + 3] * line[columns[cell + 3]];
  }
  for (; cell < end; cell++) even += gaps[cell] * line[columns[cell]];
  return even + odd;
}

function addOneLine(
  { rowStarts, columns }: SparseMatrix,
  gaps: Float64Array,
  line: Float64Array,
  into: Float64Array,
): void {
  for (let row = 0; row < into.length; row++)
    into[row] += dotOfCells(columns, gaps, line, rowStarts[row], rowStarts[row + 1]);
}

/** Whether the rows share out the cells. A column that does not exist shows in the result, as NaN. */
function hasSoundRows({ rowStarts, rowCount, values }: SparseMatrix): boolean {
  for (let row = 0; row < rowCount; row++) if (!(rowStarts[row] <= rowStarts[row + 1])) return false;
  return rowStarts[0] === 0 && rowStarts[rowCount] === values.length;
}

/** `table` has a row for each column of X, with the lines side by side and padded to whole groups. */
function addLines(matrix: SparseMatrix, gaps: Float64Array, table: Float64Array, into: Float64Array): void {
  const { rowStarts, columns, rowCount } = matrix;
  const lineCount = (into.length / rowCount) | 0;
  const stride = (table.length / matrix.columnCount) | 0;
  for (let row = 0; row < rowCount; row++) {
    const end = rowStarts[row + 1];
    for (let line = 0; line < lineCount; line += GROUP) {
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let cell = rowStarts[row]; cell < end; cell++) {
        const gap = gaps[cell];
        const place = columns[cell] * stride + line;
        a += gap * table[place];
        b += gap * table[place + 1];
        c += gap * table[place + 2];
        d += gap * table[place + 3];
      }
      const place = row * lineCount + line;
      into[place] += a;
      if (line + 1 < lineCount) into[place + 1] += b;
      if (line + 2 < lineCount) into[place + 2] += c;
      if (line + 3 < lineCount) into[place + 3] += d;
    }
  }
}

function sideBySide(lines: readonly Line[]): Float64Array {
  const stride = roundUp(lines.length, GROUP);
  const table = new Float64Array(stride * lines[0].centers.length);
  for (const [at, { coefficients }] of lines.entries()) {
    for (let column = 0; column < coefficients.length; column++)
      if (coefficients[column] !== 0) table[column * stride + at] = coefficients[column];
  }
  return table;
}

/** Σ coefficient × center over all the columns, as a double and what rounding took from it. */
function sumAtCenters({ coefficients, centers }: Line): { high: number; low: number } {
  let [high, low] = [0, 0];
  for (let column = 0; column < centers.length; column++) {
    const term = coefficients[column] * centers[column];
    low += sumError(high, term);
    high += term;
  }
  return { high, low };
}

export class SparsePredictor {
  readonly #table: Float64Array;
  /** Undefined if every centre is 0, as it is after a fit to text. */
  readonly #sumsAtCenters: { high: number; low: number }[] | undefined;

  constructor(private readonly lines: readonly Line[]) {
    this.#table = lines.length === 1 ? lines[0].coefficients : sideBySide(lines);
    const { centers } = lines[0];
    let column = 0;
    while (column < centers.length && centers[column] === 0) column++;
    if (column < centers.length) this.#sumsAtCenters = lines.map(sumAtCenters);
  }

  predict(matrix: SparseMatrix, into: Float64Array): void {
    const { lines } = this;
    if (!hasSoundRows(matrix)) checkLayout(matrix);
    for (let line = 0; line < lines.length; line++) {
      const { valueAtCenters } = lines[line];
      for (let place = line; place < into.length; place += lines.length) into[place] = valueAtCenters;
      if (this.#sumsAtCenters) this.#addAbsentCells(matrix, line, this.#sumsAtCenters[line], into);
    }
    const gaps = this.#sumsAtCenters ? this.#gapsFromCenters(matrix) : matrix.values;
    (lines.length === 1 ? addOneLine : addLines)(matrix, gaps, this.#table, into);
  }

  #gapsFromCenters({ columns, values }: SparseMatrix): Float64Array {
    const { centers } = this.lines[0];
    const gaps = new Float64Array(values.length);
    for (let cell = 0; cell < gaps.length; cell++) gaps[cell] = values[cell] - centers[columns[cell]];
    return gaps;
  }

  /**
   * A cell that is not stored adds -coefficient × center. Those terms are all the columns' less the stored
   * cells', in twice the precision, so that a timestamp's cancels exactly.
   */
  #addAbsentCells(
    matrix: SparseMatrix,
    line: number,
    all: { high: number; low: number },
    into: Float64Array,
  ) {
    const { rowStarts, columns, rowCount } = matrix;
    const { coefficients, centers } = this.lines[line];
    for (let row = 0, cell = 0; row < rowCount; row++) {
      let high = -all.high;
      let low = -all.low;
      for (const end = rowStarts[row + 1]; cell < end; cell++) {
        const center = centers[columns[cell]];
        if (center === 0) continue;
        const term = coefficients[columns[cell]] * center;
        low += sumError(high, term);
        high += term;
      }
      into[row * this.lines.length + line] += high + low;
    }
  }
}
