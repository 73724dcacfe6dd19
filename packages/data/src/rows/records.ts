import { countOf, MAX_CELL_LENGTH, MAX_FILE_COLUMNS } from "@ml/core/authoring";
import Papa from "papaparse";
import { tooManyCells } from "../limits.js";
import { isBlank, lineAt } from "./lines.js";
import { type Dialect, normalize, type QuoteFaultHandler } from "./normalize.js";

/** A line of the file, or several if a quoted cell spans them. */
export interface CsvRecord {
  readonly cells: string[];
  /** Its offsets in the normalised text, with its line feed. */
  readonly start: number;
  readonly end: number;
}

/** Quoted cells may hold any number of delimiters, but splitting at more than this could exhaust memory. */
const MOST_DELIMITERS_BESIDE_QUOTES = 2_000_000;

function hasMoreThan(most: number, wanted: string, text: string): boolean {
  let count = 0;
  for (let place = text.indexOf(wanted); place >= 0 && count <= most; place = text.indexOf(wanted, place + 1))
    count++;
  return count > most;
}

/** Some lines of a file, which Papa Parse splits into records. */
export class Records {
  /** No fewer than the records that are not blank lines. */
  readonly filledLineCount: number;
  readonly lineCount: number;
  readonly #text: string;
  readonly #hasQuotes: boolean;
  readonly #hasReturns: boolean;

  constructor(
    text: string,
    readonly dialect: Dialect,
    private readonly linesAbove: number,
    onFault: QuoteFaultHandler,
  ) {
    this.#hasQuotes = dialect.quotes && text.includes('"');
    this.#text = normalize(text, { ...dialect, quotes: this.#hasQuotes }, onFault);
    this.#hasReturns = this.#hasQuotes && this.#text.includes("\r");
    this.lineCount = 0;
    this.filledLineCount = 0;
    for (let start = 0, end = 0; start < this.#text.length; start = end + 1) {
      end = this.#text.indexOf("\n", start);
      if (end < 0) end = this.#text.length;
      if (end - start >= MAX_FILE_COLUMNS) this.#checkLongLine(start, end);
      this.lineCount++;
      if (end > start) this.filledLineCount++;
    }
  }

  /** Visits the records from an offset on, until `visit` returns false. */
  forEach(offset: number, visit: (record: CsvRecord) => boolean): void {
    // Papa Parse drops a byte-order mark, which a file that was joined from two may have anywhere.
    const base = offset + Number(this.#text[offset] === "\uFEFF");
    let start = offset;
    Papa.parse<string[]>(this.#text.slice(offset), {
      delimiter: this.dialect.delimiter,
      newline: "\n",
      // Its fast mode is the slower one, and holds all lines at once. No file has NUL, so that turns quotes off.
      fastMode: false,
      quoteChar: this.dialect.quotes ? '"' : "\0",
      step: ({ data, meta }, parser) => {
        const record = { cells: data, start, end: base + meta.cursor };
        start = record.end;
        if (record.end > record.start && !visit(record)) parser.abort();
      },
    });
  }

  /** The first record from an offset on that is not empty. */
  firstFrom(offset: number): CsvRecord | undefined {
    let first: CsvRecord | undefined;
    this.forEach(offset, (record) => {
      if (!this.isEmpty(record)) first = record;
      return !first;
    });
    return first;
  }

  /** The last record from an offset on that is not empty. */
  lastFrom(offset: number): CsvRecord | undefined {
    let last: CsvRecord | undefined;
    this.forEach(offset, (record) => {
      if (!this.isEmpty(record)) last = record;
      return true;
    });
    return last;
  }

  /** The last line with any content, as a record. It takes no pass over the file, but may be the end of a quoted cell. */
  lastLineFrom(offset: number): CsvRecord | undefined {
    const filler = ` \t\n"${this.dialect.delimiter}`;
    let place = this.#text.length - 1;
    while (place >= offset && filler.includes(this.#text[place])) place--;
    return place < offset ? undefined : this.firstFrom(this.#text.lastIndexOf("\n", place) + 1);
  }

  /** Nothing but delimiters and padding. One pair of quotes marks a row of missing values, but quotes around every cell do not. */
  isEmpty(record: CsvRecord): boolean {
    const { cells } = record;
    if (!isBlank(cells[0]) || !cells.every(isBlank)) return false;
    const quoteCount = this.sourceOf(record).split('"').length - 1;
    return quoteCount === 0 || (cells.length > 1 && quoteCount === 2 * cells.length && !cells.some(Boolean));
  }

  spansLines(record: CsvRecord): boolean {
    if (!this.#hasQuotes) return false;
    const lineFeed = this.#text.indexOf("\n", record.start);
    return (
      (lineFeed >= 0 && lineFeed < record.end - 1) ||
      (this.#hasReturns && this.sourceOf(record).includes("\r"))
    );
  }

  sourceOf({ start, end }: CsvRecord): string {
    return this.#text.slice(start, end);
  }

  /** The file's line that holds an offset. */
  lineAt(offset: number): number {
    return this.linesAbove + lineAt(this.#text, offset);
  }

  /** Throws if a record has too many cells, or one that is too long. */
  checkLimits({ cells, start, end }: CsvRecord): void {
    if (cells.length > MAX_FILE_COLUMNS) throw tooManyCells(this.lineAt(start));
    const column =
      end - start > MAX_CELL_LENGTH ? cells.findIndex(({ length }) => length > MAX_CELL_LENGTH) : -1;
    if (column < 0) return;
    throw new RangeError(
      `Line ${this.lineAt(start)}: cell ${column + 1} is longer than the limit of ${countOf(MAX_CELL_LENGTH, "character")}.`,
    );
  }

  #checkLongLine(start: number, end: number): void {
    const most = this.#hasQuotes ? MOST_DELIMITERS_BESIDE_QUOTES : MAX_FILE_COLUMNS - 1;
    if (hasMoreThan(most, this.dialect.delimiter, this.#text.slice(start, end)))
      throw tooManyCells(this.lineAt(start));
  }
}
