import { countOf, describeValue } from "@ml/core/authoring";
import type { CsvAdvice } from "../advice.js";
import { isNumber } from "../columns/numbers.js";
import type { ReadSettings } from "../readOptions.js";
import type { CsvRecord, Records } from "./records.js";
import { swallowedRows } from "./strayQuotes.js";
import { isTotalRow, totalLabelColumn } from "./totalRow.js";

/** The error for a quote that opens a cell. The next quote, if there is one, is on `closingLine`. */
export function quoteError(
  openingLine: number,
  closingLine: number | undefined,
  { spellOption }: ReadSettings,
): Error {
  const problem = closingLine
    ? `, but the next one, on line ${closingLine}, does not end it`
    : " and is never closed";
  return new Error(
    `Line ${openingLine}: a quote opens a cell${problem}. Fix the quote, or pass ` +
      `${spellOption({ option: "quotes", value: false })} to read quotes as ordinary characters.`,
  );
}

/** The errors and warnings about whole records. Each kind of warning is given once, for the first line that deserves it. */
export class RecordChecks {
  readonly #warned = new Set<string>();

  constructor(
    private readonly records: Records,
    private readonly settings: ReadSettings,
  ) {}

  warn({ start }: Pick<CsvRecord, "start">, message: string): void {
    if (this.#warned.has(message)) return;
    this.#warned.add(message);
    this.settings.onWarning(`Line ${this.records.lineAt(start)}: ${message}`);
  }

  checkHeader(record: CsvRecord): void {
    const names = record.cells;
    if (this.settings.header !== undefined) return;
    if (names.filter((name) => isNumber(name.trim())).length <= names.length / 2) return;
    this.warn(
      record,
      `the header is mostly numbers. Pass ${this.#spell("header", false)} if it is data, or ` +
        `${this.#spell("header", true)} if these are names.`,
    );
  }

  /** Where the rows end: before a closing total, if there is one. */
  findBodyEnd(bodyOffset: number): number {
    const { totalRow } = this.settings;
    if (totalRow === false) return Infinity;
    const last = totalRow ? this.records.lastFrom(bodyOffset) : this.records.lastLineFrom(bodyOffset);
    if (!last || totalRow) return last?.start ?? Infinity;
    if (!isTotalRow(last, this.records, bodyOffset)) return Infinity;
    this.warn(last, `the last row is a total, and is skipped. ${this.#totalAdvice()}`);
    return last.start;
  }

  checkLastRow(record: CsvRecord): void {
    if (totalLabelColumn(record) >= 0) this.warnOfTotal(record);
  }

  warnOfTotal(record: Pick<CsvRecord, "start">): void {
    if (this.settings.totalRow !== undefined) return;
    this.warn(record, `the last row looks like a total, and is read as data. ${this.#totalAdvice()}`);
  }

  #totalAdvice(): string {
    return `Pass ${this.#spell("totalRow", true)} if it is one, or ${this.#spell("totalRow", false)} if it is data.`;
  }

  checkQuotes(record: CsvRecord): void {
    if (this.settings.quotes !== undefined || !this.records.spansLines(record)) return;
    const verdict = swallowedRows(record.cells, this.records.dialect.delimiter);
    if (verdict === "no") return;
    const advice =
      `If the quotes are strays, pass ${this.#spell("quotes", false)} to keep the rows apart; ` +
      `if not, pass ${this.#spell("quotes", true)}.`;
    if (verdict === "surely")
      throw new Error(
        `Line ${this.records.lineAt(record.start)}: a pair of quotes encloses whole rows. ${advice}`,
      );
    this.warn(record, `a quoted cell spans lines that look like rows, and is read as one cell. ${advice}`);
  }

  widthError(record: CsvRecord, width: number): Error {
    const source = this.records.sourceOf(record);
    const { delimiter } = this.records.dialect;
    const causes = [
      `Cells are split at ${describeValue(delimiter)}: quote any that contain it, or set ${this.#spell("delimiter")}.`,
      width === 1 &&
        delimiter === "," &&
        `For one column with decimal commas, pass ${this.#spell("decimal", ",")}.`,
      source.includes('"') && `If the quotes are ordinary characters, pass ${this.#spell("quotes", false)}.`,
      `If the table starts further down, set ${this.#spell("skipLines")}.`,
    ];
    return new Error(
      `Line ${this.records.lineAt(record.start)}: expected ${countOf(width, "cell")}, got ${record.cells.length} in ` +
        `${describeValue(source.trimEnd())}. ${causes.filter(Boolean).join(" ")}`,
    );
  }

  #spell(option: CsvAdvice["option"], value?: CsvAdvice["value"]): string {
    return this.settings.spellOption({ option, value });
  }
}
