import { describeValue, MAX_LEVELS, requireAtMost, requireHeap, SMALL_HEAP_BYTES } from "@ml/core/authoring";
import type { DecimalMark } from "../conventions.js";
import type { DeclaredType } from "../readOptions.js";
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

  add(cell: string, row: number): void {
    if (this.holds === "numbers") this.#addNumber(cell, row);
    else if (this.holds === "text") this.values[row] = this.#codeOf(cell);
    else if (this.holds === "times") this.#addTime(cell, row);
  }

  /** The cell of each code. */
  takeDistinctCells(): string[] {
    const cells = this.#distinct?.copies() ?? [];
    this.#distinct = undefined;
    return cells;
  }

  #addNumber(cell: string, row: number): void {
    const value = scanNumber(cell, this.#markCode);
    this.values[row] = value;
    if (!Number.isNaN(value)) this.#hasValues = true;
    else if (cell !== "") this.#addUnusualNumber(cell, row);
  }

  #addUnusualNumber(cell: string, row: number): void {
    const text = cell.trim();
    this.values[row] = parsePlainNumber(text, this.mark ?? (text.includes(",") ? "," : "."));
    if (!Number.isNaN(this.values[row])) {
      if (!this.isMarkProven) this.#noteMark(text);
      this.#hasValues = true;
    } else if (!this.shared.missing.has(text)) {
      this.#giveUp(this.type === undefined ? "times" : "text", cell, row);
    }
  }

  #addTime(cell: string, row: number): void {
    const text = cell.trim();
    const isMissing = this.shared.missing.has(text);
    this.values[row] = isMissing ? Number.NaN : parsePlainTime(text);
    if (isMissing) return;
    if (Number.isNaN(this.values[row])) this.#giveUp("text", cell, row);
    else this.#hasValues = true;
  }

  /** While every cell so far is missing, the column can go on in another form. */
  #giveUp(next: "times" | "text", cell: string, row: number): void {
    this.holds = this.#hasValues ? "mixed" : next;
    if (this.holds === "text" && row > 0) this.values.fill(this.#codeOf(""), 0, row);
    this.add(cell, row);
  }

  #noteMark(text: string): void {
    const mark = text.includes(".") ? "." : text.includes(",") ? "," : undefined;
    if (mark === undefined || this.shared.missing.has(text)) return;
    this.mark = mark;
    if (!couldBeThousands(text)) this.#markCode = mark.charCodeAt(0);
  }

  #codeOf(cell: string): number {
    this.#distinct ??= this.#startDistinctCells();
    return this.#distinct.codeOf(cell);
  }

  #startDistinctCells(): DistinctCells {
    return new DistinctCells((cell, code) => {
      if (code === MAX_LEVELS)
        requireAtMost(
          code + 1,
          MAX_LEVELS,
          `Column ${describeValue(this.name)} has at least`,
          "different text",
        );
      this.shared.admit(cell);
    });
  }
}
