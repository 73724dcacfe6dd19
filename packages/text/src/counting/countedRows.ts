import { type Schema, SparseMatrix } from "@ml/core";
import { countOf, memoryLimit, requireMemory } from "@ml/core/authoring";
import type { Batch } from "../analysis/batch.js";

const NO_COLUMNS = /* @__PURE__ */ new Int32Array(0);
const NO_VALUES = /* @__PURE__ */ new Float64Array(0);
/** A value and its column. */
const BYTES_PER_CELL = 12;

/** A matrix of counts in the making. */
export class CountedRows {
  private readonly rowStarts: Int32Array;
  private columns = NO_COLUMNS;
  private values = NO_VALUES;
  private doneCount = 0;

  constructor(private readonly rowCount: number) {
    this.rowStarts = new Int32Array(rowCount + 1);
  }

  /** `rowEnds` are places in the batch's columns and counts. */
  append(batch: Batch, rowEnds: Int32Array): void {
    const { documentCount } = batch.tokens;
    const start = this.rowStarts[this.doneCount];
    const cellCount = rowEnds[documentCount - 1];
    for (let row = 0; row < documentCount; row++) this.rowStarts[++this.doneCount] = start + rowEnds[row];
    if (start + cellCount > this.values.length || this.values === NO_VALUES)
      this.grow(start, start + cellCount);
    const { columns, values } = this;
    const newColumns = batch.columns.view;
    const counts = batch.counts.view;
    for (let cell = 0; cell < cellCount; cell++) {
      columns[start + cell] = newColumns[cell];
      values[start + cell] = counts[cell];
    }
  }

  /** `schema` names the columns. */
  finish(width: number, schema: Schema | undefined): SparseMatrix {
    const { rowStarts, rowCount, columns, values } = this;
    const cellCount = rowStarts[rowCount];
    const cells =
      cellCount === values.length
        ? { rowStarts, columns, values }
        : { rowStarts, columns: columns.subarray(0, cellCount), values: values.subarray(0, cellCount) };
    return new SparseMatrix(cells, [rowCount, width], schema);
  }

  /** Expects the rows to come to be a quarter fuller than those so far, but no more than 64 times as many cells. */
  private grow(keptCount: number, cellCount: number): void {
    const rowsLeft = this.rowCount - this.doneCount;
    const expected = Math.ceil(cellCount * (1 + Math.min(64, (1.25 * rowsLeft) / this.doneCount)));
    requireMemory(BYTES_PER_CELL * cellCount, () => `A matrix of at least ${countOf(cellCount, "count")}`);
    const capacity = Math.min(expected, Math.floor(memoryLimit() / BYTES_PER_CELL));
    // One buffer for both, since making it takes as long as reading a short document.
    const buffer = new ArrayBuffer(BYTES_PER_CELL * capacity);
    const values = new Float64Array(buffer, 0, capacity);
    const columns = new Int32Array(buffer, values.byteLength, capacity);
    if (keptCount > 0) {
      values.set(this.values.subarray(0, keptCount));
      columns.set(this.columns.subarray(0, keptCount));
    }
    this.values = values;
    this.columns = columns;
  }
}
