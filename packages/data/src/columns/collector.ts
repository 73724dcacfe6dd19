import type { DecimalMark } from "../readOptions.js";
import { couldBeThousands, parsePlainNumber } from "./plainNumber.js";

/**
 * Gathers one column in one array: as numbers while every cell is a plain number or missing, and
 * otherwise as indexes into its distinct cells, so that each of those is interpreted only once.
 */
export class Collector {
  readonly values: Float64Array;
  /** "mixed" is a column that began as numbers. Their text is gone, so it has to be gathered again. */
  holds: "numbers" | "text" | "mixed" = "numbers";
  /** The mark that its plain numbers have, if any has one. */
  mark: DecimalMark | undefined;
  /** Whether that mark can only be a decimal one. */
  isMarkProven: boolean;
  readonly codes = new Map<string, number>();
  readonly #missing: ReadonlySet<string>;
  readonly #hasNumericMarker: boolean;
  #hasNumbers = false;

  constructor(rowCapacity: number, missing: ReadonlySet<string>, decimal: DecimalMark | undefined) {
    this.values = new Float64Array(rowCapacity);
    this.mark = decimal;
    this.isMarkProven = decimal !== undefined;
    this.#missing = missing;
    this.#hasNumericMarker = [...missing].some((marker) => /^[+-]?[.,]?\d/.test(marker));
  }

  add(cell: string, row: number): void {
    if (this.holds === "numbers") this.#addNumber(cell, row);
    else if (this.holds === "text") this.values[row] = this.#codeOf(cell);
  }

  #addNumber(cell: string, row: number): void {
    const text = cell.trim();
    if (!this.isMarkProven) this.#noteMark(text);
    const value = parsePlainNumber(text, this.mark ?? ".");
    if ((Number.isNaN(value) || this.#hasNumericMarker) && this.#missing.has(text)) {
      this.values[row] = Number.NaN;
    } else if (!Number.isNaN(value)) {
      this.values[row] = value;
      this.#hasNumbers = true;
    } else if (this.#hasNumbers) {
      this.holds = "mixed";
    } else {
      this.holds = "text";
      if (row > 0) this.values.fill(this.#codeOf(""), 0, row);
      this.add(cell, row);
    }
  }

  #noteMark(text: string): void {
    const mark = text.includes(".") ? "." : text.includes(",") ? "," : undefined;
    if (mark === undefined || this.#missing.has(text)) return;
    this.mark ??= mark;
    this.isMarkProven = !couldBeThousands(text);
  }

  #codeOf(cell: string): number {
    let code = this.codes.get(cell);
    if (code === undefined) {
      code = this.codes.size;
      this.codes.set(cell, code);
    }
    return code;
  }
}
