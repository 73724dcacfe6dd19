import { countOf, requireMemory } from "@ml/core/authoring";
import { hasHeaderRow, type ReadSettings } from "../readOptions.js";
import { findLayout } from "./layout.js";
import { isBlank, lineAt, offsetAfterLines } from "./lines.js";
import { columnNames } from "./names.js";
import type { Dialect } from "./normalize.js";
import { quoteError, RecordChecks } from "./recordChecks.js";
import { type CsvRecord, Records } from "./records.js";

/** Consecutive rows, each with a cell for every column. */
export interface RowBatch {
  readonly rows: readonly (readonly string[])[];
  /** The index of the first of them. */
  readonly first: number;
}

/** A batch stays in the cache, and has enough rows to fill a cache line of each column. */
const CELLS_PER_BATCH = 2048;
const FEWEST_ROWS_PER_BATCH = 8;

/** A run of empty records, which count only once a row follows them. */
interface Gap {
  readonly first: CsvRecord;
  length: number;
}

/** A file as a header and rows of text. Rows are parsed on each visit, so that they are never all in memory. */
export class Sheet {
  readonly dialect: Dialect;
  /** The header's cells as written; blank for a column without a name. */
  readonly header: readonly string[];
  readonly names: readonly string[];
  /** No fewer than the number of rows. */
  readonly rowCapacity: number;
  /** For each row of nothing but delimiters that has a row after it, the index of that one. */
  emptyRows: number[] = [];
  readonly #records: Records;
  readonly #checks: RecordChecks;
  readonly #bodyOffset: number;
  readonly #bodyEnd: number;
  /** The number of cells in the first row. */
  readonly #firstWidth: number;
  readonly #rowOffsets: Int32Array;

  constructor(text: string, settings: ReadSettings) {
    const { dialect, linesAbove } = findLayout(text, settings);
    const table = text.slice(offsetAfterLines(text, linesAbove));
    const records = new Records(table, dialect, linesAbove, (opening, closing) => {
      const lineOf = (offset: number) => linesAbove + lineAt(table, offset);
      throw quoteError(lineOf(opening), closing < 0 ? undefined : lineOf(closing), settings);
    });
    this.dialect = dialect;
    this.#records = records;
    this.#checks = new RecordChecks(records, settings);

    const first = records.firstFrom(0);
    if (!first) throw new Error(`The file is empty${linesAbove > 0 ? ` after line ${linesAbove}` : ""}.`);
    records.checkLimits(first);
    this.#bodyOffset = hasHeaderRow(settings) ? first.end : 0;
    const firstRow = records.firstFrom(this.#bodyOffset);
    this.#firstWidth = firstRow?.cells.length ?? 0;
    if (hasHeaderRow(settings)) this.header = this.#readHeader(first, firstRow);
    else this.header = Array.isArray(settings.header) ? settings.header : first.cells.map(() => "");
    this.names = columnNames(this.header, settings.onWarning);

    this.#bodyEnd = this.#checks.findBodyEnd(this.#bodyOffset);

    const width = this.header.length;
    this.rowCapacity = width === 1 ? records.lineCount : records.filledLineCount;
    requireMemory(
      this.rowCapacity * (width + 1) * Float64Array.BYTES_PER_ELEMENT,
      () => `A table of ${countOf(this.rowCapacity, "line")} and ${countOf(width, "column")}`,
    );
    this.#rowOffsets = new Int32Array(this.rowCapacity);
  }

  /** The file's line on which a visited row starts. */
  lineOf(row: number): number {
    return this.#records.lineAt(this.#rowOffsets[row]);
  }

  warnOfTotal(row: number): void {
    this.#checks.warnOfTotal({ start: this.#rowOffsets[row] });
  }

  /** Visits the rows a few at a time, so that each column can be read by a loop of its own. Returns their number. */
  forEachBatch(visit: (batch: RowBatch) => void): number {
    const size = Math.max(FEWEST_ROWS_PER_BATCH, Math.ceil(CELLS_PER_BATCH / this.header.length));
    let batch = { rows: [] as string[][], first: 0 };
    const rowCount = this.#forEachRow((cells) => {
      if (batch.rows.push(cells) < size) return;
      visit(batch);
      batch = { rows: [], first: batch.first + size };
    });
    visit(batch);
    return rowCount;
  }

  #forEachRow(visit: (cells: string[]) => void): number {
    const width = this.header.length;
    let rowCount = 0;
    let gap: Gap | undefined;
    let last: CsvRecord | undefined;
    this.emptyRows = [];
    const addRow = ({ cells, start }: CsvRecord) => {
      this.#rowOffsets[rowCount++] = start;
      visit(cells);
    };
    const closeGap = ({ first, length }: Gap) => {
      this.#checks.warn(
        first,
        width === 1
          ? "in a file of one column, a blank line is read as a missing value."
          : "rows of nothing but delimiters are not read as data.",
      );
      for (let count = 0; count < length; count++) {
        if (width === 1) addRow(first);
        else this.emptyRows.push(rowCount);
      }
    };
    this.#records.forEach(this.#bodyOffset, (record) => {
      if (record.start >= this.#bodyEnd) return false;
      if (!this.#records.isEmpty(record)) {
        if (gap) closeGap(gap);
        this.#checkRow(record);
        addRow(record);
        gap = undefined;
        last = record;
      } else if (width === 1 || record.cells.length > 1) {
        gap ??= { first: record, length: 0 };
        gap.length++;
      }
      return true;
    });
    const what = width === 1 ? "blank lines" : "rows of nothing but delimiters";
    if (gap)
      this.#checks.warn(gap.first, `${what} at the end are not rows. Write "" for a missing value there.`);
    if (last) this.#checks.checkLastRow(last);
    return rowCount;
  }

  #readHeader(record: CsvRecord, firstRow: CsvRecord | undefined): string[] {
    this.#checks.checkQuotes(record);
    this.#checks.checkHeader(record);
    // R's write.table quotes its names, and starts each row with a quoted number for which the header has no cell.
    const hasRowNames =
      firstRow?.cells.length === record.cells.length + 1 &&
      !isBlank(firstRow.cells[record.cells.length]) &&
      this.#records.sourceOf(record).startsWith('"') &&
      /^"\d+"/.test(this.#records.sourceOf(firstRow));
    return hasRowNames ? ["", ...record.cells] : record.cells;
  }

  #checkRow(record: CsvRecord): void {
    this.#records.checkLimits(record);
    if (record.cells.length !== this.header.length) this.#fitToHeader(record);
    this.#checks.checkQuotes(record);
  }

  /** Trailing delimiters are the only difference in width that is let through. */
  #fitToHeader(record: CsvRecord): void {
    const { cells } = record;
    const width = this.header.length;
    const fits =
      cells.length > width
        ? cells.slice(width).every(isBlank)
        : cells.length >= this.#firstWidth && this.header.slice(cells.length).every(isBlank);
    if (!fits) throw this.#checks.widthError(record, width);
    if (cells.length !== this.#firstWidth) {
      this.#checks.warn(
        record,
        "the row has a trailing delimiter that others lack. Check that no cell has shifted.",
      );
    }
    while (cells.length < width) cells.push("");
  }
}
