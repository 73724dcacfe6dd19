import { describeValue, MAX_LEVELS, requireAtMost, requireHeap, SMALL_HEAP_BYTES } from "@ml/core/authoring";
import type { DecimalMark } from "../conventions.js";
import type { DeclaredType } from "../readOptions.js";
import type { RowBatch } from "../rows/sheet.js";
import { DistinctCells } from "./distinctCells.js";
import type { MissingMarkers } from "./missing.js";
import { couldBeThousands } from "./numbers.js";
import { NO_MARK, parsePlainNumber, parsePlainTime, scanNumber } from "./plainValues.js";

/** What interpreting a distinct cell takes in objects, besides its characters. */
const HEAP_BYTES_PER_CELL = 200;

/** What the collectors of one file share. */
export class Collecting {
  #heapBytes = 0;
  #checkedBytes = 0;

  constructor(
    readonly rowCapacity: number,
    readonly missing: MissingMarkers,
    readonly decimal: DecimalMark | undefined,
  ) {}

  /** Counts a distinct cell, and throws once they are too many to interpret. */
  admit(cell: string): void {
    this.#heapBytes += HEAP_BYTES_PER_CELL + 2 * cell.length;
    if (this.#heapBytes < this.#checkedBytes + SMALL_HEAP_BYTES) return;
    this.#checkedBytes = this.#heapBytes;
    requireHeap(this.#heapBytes, "The file's different texts");
  }
}

/**
 * Gathers one column in one array: as plain numbers or times while every cell is one or is missing, and
 * otherwise as codes of its distinct cells, so that each of those is interpreted only once.
 */
export class Collector {
  readonly values: Float64Array;
  /** "mixed" is a column that began as numbers or times. Their text is gone, so it has to be gathered again. */
  holds: "numbers" | "times" | "text" | "mixed" | "nothing";
  /** The mark that its plain numbers have, if any has one. */
  mark: DecimalMark | undefined;
  /** The code of that mark once it is proven. Until then, each cell with a mark needs a closer look. */
  #markCode: number;
  #distinct: DistinctCells | undefined;
  #hasValues = false;

  constructor(
    private readonly shared: Collecting,
    readonly column: number,
    private readonly name: string,
    private readonly type: DeclaredType | undefined,
  ) {
    this.values = new Float64Array(shared.rowCapacity);
    this.holds = type === "date" ? "times" : type === undefined || type === "number" ? "numbers" : "text";
    if (type === "ignored") {
      this.holds = "nothing";
      this.values.fill(Number.NaN);
    }
    this.mark = shared.decimal;
    this.#markCode = shared.decimal?.charCodeAt(0) ?? NO_MARK;
  }

  /** Whether its mark can only be a decimal one. */
  get isMarkProven(): boolean {
    return this.#markCode !== NO_MARK;
  }

  /** Each form takes cells until it gives the column up to the next. */
  add(batch: RowBatch): void {
    let row = 0;
    if (this.holds === "numbers") row = this.#addNumbers(batch);
    if (this.holds === "times") row = this.#addTimes(batch, row);
    if (this.holds === "text") this.#addTexts(batch, row);
  }

  /** The cell of each code. */
  takeDistinctCells(): string[] {
    const cells = this.#distinct?.copies() ?? [];
    this.#distinct = undefined;
    return cells;
  }

  /** Gives the batch's first row that it did not take. */
  #addNumbers({ rows, first }: RowBatch): number {
    const { values, column } = this;
    for (let row = 0; row < rows.length; row++) {
      const cell = rows[row][column];
      const value = scanNumber(cell, this.#markCode);
      values[first + row] = value;
      if (!Number.isNaN(value)) this.#hasValues = true;
      else if (cell !== "" && !this.#addUnusualNumber(cell.trim(), first + row)) return row;
    }
    return rows.length;
  }

  #addUnusualNumber(text: string, row: number): boolean {
    this.values[row] = parsePlainNumber(text, this.mark ?? (text.includes(",") ? "," : "."));
    if (!Number.isNaN(this.values[row])) {
      if (!this.isMarkProven) this.#noteMark(text);
      this.#hasValues = true;
    } else if (!this.shared.missing.has(text)) {
      this.#giveUp(this.type === undefined ? "times" : "text", row);
    }
    return this.holds === "numbers";
  }

  #addTimes({ rows, first }: RowBatch, start: number): number {
    for (let row = start; row < rows.length; row++) {
      const text = rows[row][this.column].trim();
      const isMissing = this.shared.missing.has(text);
      const time = isMissing ? Number.NaN : parsePlainTime(text);
      this.values[first + row] = time;
      if (!Number.isNaN(time)) this.#hasValues = true;
      else if (!isMissing) {
        this.#giveUp("text", first + row);
        return row;
      }
    }
    return rows.length;
  }

  #addTexts({ rows, first }: RowBatch, start: number): void {
    const { values, column } = this;
    const distinct = this.#distinctCells();
    for (let row = start; row < rows.length; row++) values[first + row] = distinct.codeOf(rows[row][column]);
  }

  /** While every cell so far is missing, the column can go on in another form. */
  #giveUp(next: "times" | "text", row: number): void {
    this.holds = this.#hasValues ? "mixed" : next;
    if (this.holds === "text" && row > 0) this.values.fill(this.#distinctCells().codeOf(""), 0, row);
  }

  #noteMark(text: string): void {
    const mark = text.includes(".") ? "." : text.includes(",") ? "," : undefined;
    if (mark === undefined || this.shared.missing.has(text)) return;
    this.mark = mark;
    if (!couldBeThousands(text)) this.#markCode = mark.charCodeAt(0);
  }

  #distinctCells(): DistinctCells {
    this.#distinct ??= new DistinctCells((cell, code) => {
      if (code === MAX_LEVELS)
        requireAtMost(
          code + 1,
          MAX_LEVELS,
          `Column ${describeValue(this.name)} has at least`,
          "different text",
        );
      this.shared.admit(cell);
    });
    return this.#distinct;
  }
}
