import { countOf, describeValue } from "@ml/core/authoring";
import Papa from "papaparse";
import { isNumber } from "../columns/numbers.js";
import { hasHeaderRow, type ReadSettings } from "../readOptions.js";
import { findLayout } from "./layout.js";
import { isBlank, lineAt } from "./lines.js";
import { columnNames } from "./names.js";
import { normalizeQuotedText, withLineFeeds } from "./normalize.js";
import { swallowedRows } from "./strayQuotes.js";

interface CsvRecord {
  readonly cells: string[];
  readonly offset: number;
  /** The record as it is written, with its line feed. */
  readonly source: string;
}

const TOTAL = /^\s*(?:grand |sub)?totals?:?\s*$/i;

/** A line of nothing but delimiters and spaces. A quoted empty cell is a missing value, and so a row. */
function isEmpty({ cells, source }: CsvRecord): boolean {
  return cells.every(isBlank) && !source.includes('"');
}

/** A file as a header and rows of text. Rows are parsed on each visit, so that they are never all in memory. */
export class Sheet {
  readonly delimiter: string;
  /** The header's cells as written; blank for a column without a name. */
  readonly header: readonly string[];
  readonly names: readonly string[];
  /** No fewer than the number of rows. */
  readonly rowCapacity: number;
  readonly #settings: ReadSettings;
  readonly #text: string;
  readonly #linesAbove: number;
  readonly #bodyOffset: number;
  readonly #warned = new Set<string>();
  #rowOffsets: number[] = [];

  constructor(text: string, settings: ReadSettings) {
    const layout = findLayout(text, settings);
    this.delimiter = layout.delimiter;
    this.#settings = settings;
    this.#linesAbove = lineAt(text, layout.start) - 1;
    this.#text =
      settings.quotes === false ? withLineFeeds(text.slice(layout.start)) : normalizeQuotedText(text, layout);
    this.rowCapacity = lineAt(this.#text, this.#text.length);

    const first = this.#firstRecord();
    if (hasHeaderRow(settings)) {
      this.header = first.cells;
      this.#bodyOffset = first.offset + first.source.length;
      this.#checkHeader(first);
    } else {
      this.header = Array.isArray(settings.header) ? settings.header : first.cells.map(() => "");
      this.#bodyOffset = 0;
    }
    this.names = columnNames(this.header, settings.onWarning);
  }

  /** The file's line on which a visited row starts. */
  lineOf(row: number): number {
    return this.#lineAt(this.#rowOffsets[row]);
  }

  /** Visits the rows, each with a cell for every column, and returns how many there are. */
  forEachRow(visit: (cells: readonly string[], row: number) => void): number {
    const width = this.header.length;
    const offsets: number[] = [];
    const addRow = ({ cells, offset }: CsvRecord) => visit(cells, offsets.push(offset) - 1);
    const blankLines: CsvRecord[] = [];
    let firstWidth: number | undefined;
    let last: CsvRecord | undefined;
    this.#forEachRecord((record) => {
      if (record.offset < this.#bodyOffset || record.source === "") return;
      if (isEmpty(record)) {
        if (width === 1) blankLines.push(record);
        else if (record.cells.length > 1) this.#warn(record, "rows of nothing but delimiters are skipped.");
        return;
      }
      if (blankLines.length > 0) {
        this.#warn(blankLines[0], "in a file of one column, a blank line is read as a missing value.");
        blankLines.splice(0).forEach(addRow);
      }
      firstWidth ??= record.cells.length;
      if (record.cells.length !== width) this.#fitToHeader(record, firstWidth);
      this.#checkQuotes(record);
      addRow(record);
      last = record;
    });
    if (blankLines.length > 0) {
      this.#warn(blankLines[0], 'blank lines at the end are not rows. Write "" for a missing value there.');
    }
    if (last && width > 1 && TOTAL.test(last.cells[0])) {
      this.#warn(last, "the last row looks like a total, and is read as data. Remove it if it is one.");
    }
    this.#rowOffsets = offsets;
    return offsets.length;
  }

  #forEachRecord(visit: (record: CsvRecord, parser: Papa.Parser) => void): void {
    let offset = 0;
    Papa.parse<string[]>(this.#text, {
      delimiter: this.delimiter,
      newline: "\n",
      // Fast mode is the one that knows nothing of quotes.
      fastMode: this.#settings.quotes === false,
      step: ({ data, meta }, parser) => {
        visit({ cells: data, offset, source: this.#text.slice(offset, meta.cursor) }, parser);
        offset = meta.cursor;
      },
    });
  }

  #firstRecord(): CsvRecord {
    let first: CsvRecord | undefined;
    this.#forEachRecord((record, parser) => {
      if (isEmpty(record)) return;
      first = record;
      parser.abort();
    });
    if (first) return first;
    throw new Error(`The file is empty${this.#linesAbove > 0 ? ` after line ${this.#linesAbove}` : ""}.`);
  }

  #checkHeader(record: CsvRecord): void {
    this.#checkQuotes(record);
    const numbers = record.cells.filter((cell) => isNumber(cell.trim()));
    if (this.#settings.header === undefined && numbers.length > record.cells.length / 2) {
      this.#warn(
        record,
        "the header is mostly numbers. Pass header: false if it is data, or header: true if these are names.",
      );
    }
  }

  /** Trailing delimiters are the only difference in width that is let through. */
  #fitToHeader(record: CsvRecord, firstWidth: number): void {
    const { cells } = record;
    const width = this.header.length;
    const fits =
      cells.length > width
        ? cells.slice(width).every(isBlank)
        : cells.length >= firstWidth && this.header.slice(cells.length).every(isBlank);
    if (!fits) {
      const causes = [
        `Cells are split at ${describeValue(this.delimiter)}: quote any that contain it, or set delimiter.`,
        width === 1 && this.delimiter === "," ? 'For one column with decimal commas, pass decimal: ",".' : "",
        record.source.includes('"') ? "If the quotes are ordinary characters, pass quotes: false." : "",
        "If the table starts further down, set skipLines.",
      ];
      throw new Error(
        `Line ${this.#lineAt(record.offset)}: expected ${countOf(width, "cell")}, got ${cells.length} in ` +
          `${describeValue(record.source.trimEnd())}. ${causes.filter(Boolean).join(" ")}`,
      );
    }
    if (cells.length !== firstWidth) {
      this.#warn(
        record,
        "the row has a trailing delimiter that others lack. Check that no cell has shifted.",
      );
    }
    while (cells.length < width) cells.push("");
  }

  #checkQuotes(record: CsvRecord): void {
    const { cells, source } = record;
    if (this.#settings.quotes !== undefined || !source.includes('"')) return;
    if (source.indexOf("\n") === source.length - 1 && !source.includes("\r")) return;
    const verdict = swallowedRows(cells, this.delimiter);
    if (verdict === "surely") {
      throw new Error(
        `Line ${this.#lineAt(record.offset)}: a pair of quotes encloses whole rows. If the quotes are strays, ` +
          "pass quotes: false to keep the rows apart; to read them as one cell, pass quotes: true.",
      );
    }
    if (verdict === "perhaps") {
      this.#warn(
        record,
        "a quoted cell spans lines that look like rows, and is read as one cell. If its quotes are strays, " +
          "pass quotes: false to keep the rows apart; if not, pass quotes: true.",
      );
    }
  }

  #lineAt(offset: number): number {
    return this.#linesAbove + lineAt(this.#text, offset);
  }

  /** Each kind of warning is given once, for the first line that deserves it. */
  #warn({ offset }: CsvRecord, message: string): void {
    if (this.#warned.has(message)) return;
    this.#warned.add(message);
    this.#settings.onWarning(`Line ${this.#lineAt(offset)}: ${message}`);
  }
}
