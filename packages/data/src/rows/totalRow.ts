// A spreadsheet's row of sums would be a huge outlier in every column.
import { parseNumber } from "../columns/numbers.js";
import { parsePlainNumber } from "../columns/plainValues.js";
import type { DecimalMark } from "../conventions.js";
import { isBlank } from "./lines.js";
import type { CsvRecord, Records } from "./records.js";

const TOTAL =
  /^\s*(?:(?:grand |sub)?totals?|sum|total général|somme|summe|(?:ins)?gesamt(?:summe|ergebnis)?|ergebnis|totaal|totale|suma)\s*:?\s*$/i;

/** With fewer terms, 1, 2, 3 would be a total. */
const FEWEST_TERMS = 3;
/** A sheet adds the exact values, and saves the rounded ones. */
const TOLERANCE = 1e-3;

/** Adds up the values above a column's last. */
class ColumnSum {
  #sum = 0;
  #termCount = 0;
  /** Among small signed numbers, such as -1 and 1, one may be the sum by chance. */
  hasLargeTerm = false;

  constructor(private readonly last: number) {}

  add(value: number): void {
    if (!value) return;
    this.#sum += value;
    this.#termCount++;
    this.hasLargeTerm ||= Math.abs(value) >= Math.abs(this.last);
  }

  get matches(): boolean {
    return this.#termCount > 1 && Math.abs(this.#sum - this.last) <= TOLERANCE * Math.abs(this.last);
  }

  get isConvincing(): boolean {
    return this.matches && this.#termCount >= FEWEST_TERMS && !this.hasLargeTerm;
  }
}

const areMostConvincing = (sums: readonly ColumnSum[]) =>
  sums.length > 0 && sums.filter((sum) => sum.isConvincing).length >= sums.length / 2;

/** Whether at least half of the last row's numbers are the sums of their columns. */
export function endsWithSums(columns: readonly Float64Array[]): boolean {
  const sums = columns
    .filter((values) => values[values.length - 1])
    .map((values) => {
      const sum = new ColumnSum(values[values.length - 1]);
      for (let row = 0; row < values.length - 1 && !sum.hasLargeTerm; row++) sum.add(values[row]);
      return sum;
    });
  return areMostConvincing(sums);
}

/** The column of a row's first word, if that is "Total" or the like; else -1. */
export function totalLabelColumn({ cells }: CsvRecord): number {
  const column = cells.findIndex((cell) => !isBlank(cell));
  return cells.length > 1 && TOTAL.test(cells[column] ?? "") ? column : -1;
}

function numberIn(cell: string, mark: DecimalMark): number {
  const text = cell.trim();
  return parsePlainNumber(text, mark) || (parseNumber(text, mark)?.value ?? Number.NaN);
}

/** The sums above the numbers of the last record. None if another row has its label too, which makes that a level. */
function sumsAbove(
  last: CsvRecord,
  labelColumn: number,
  records: Records,
  bodyOffset: number,
  mark: DecimalMark,
): ColumnSum[] {
  const label = last.cells[labelColumn].trim();
  const sums = last.cells.flatMap((cell, column) => {
    const value = numberIn(cell, mark);
    return value ? { column, sum: new ColumnSum(value) } : [];
  });
  let isReached = false;
  records.forEach(bodyOffset, (record) => {
    isReached = record.start === last.start;
    if (isReached || records.isEmpty(record)) return !isReached;
    for (const { column, sum } of sums) sum.add(numberIn(record.cells[column] ?? "", mark));
    return record.cells[labelColumn]?.trim() !== label;
  });
  return isReached ? sums.map(({ sum }) => sum) : [];
}

/**
 * Whether the last record is surely no data: it has sums, and it alone is called a total or has no first cell.
 * This goes by the text, so that a file has the same rows whatever types its columns are given.
 */
export function isTotalRow(last: CsvRecord, records: Records, bodyOffset: number): boolean {
  const labelColumn = totalLabelColumn(last);
  if (labelColumn < 0 && !isBlank(last.cells[0])) return false;
  return ([".", ","] as const).some((mark) => {
    const sums = sumsAbove(last, Math.max(0, labelColumn), records, bodyOffset, mark);
    return labelColumn < 0 ? areMostConvincing(sums) : sums.some((sum) => sum.matches);
  });
}
