import { listValues } from "../messages.js";
import { encodeCell, wrongCell } from "./cells.js";
import { describeColumn, type Schema, UNSEEN } from "./schema.js";

/** Receives a warning in place of `console.warn`. */
export type WarningHandler = (message: string) => void;

const CELLS_PER_TILE = 4096;
/** A table is read down its columns, and fewer rows would use only part of each cache line. */
const LEAST_TILE_ROWS = 16;

/** Which of a model's warnings have gone to the console: a server would otherwise log one for every request. */
const logged = /* @__PURE__ */ new WeakMap<Schema, Set<string>>();

/**
 * X, whatever its container, as rows of doubles in the columns of `schema`. Cells are checked as
 * they are read, so that X is never copied whole, and is passed over only once.
 */
export abstract class RowReader {
  #unseen: Map<number, Set<unknown>> | undefined;

  #tile: Float64Array | undefined;

  /** The learner that cannot use missing cells, if it is one. */
  #missingRefusedBy: string | undefined;

  constructor(
    readonly schema: Schema,
    readonly rowCount: number,
  ) {}

  /** Writes the rows from `start` up to `end` one after another, from `into[offset]` on. */
  abstract read(start: number, end: number, into: Float64Array, offset: number): void;

  /** As `read`, but it may let NaN and infinity through, where that is faster. */
  readUnchecked(start: number, end: number, into: Float64Array, offset: number): void {
    this.read(start, end, into, offset);
  }

  /** Hands over the rows from `start` up to `end` a few at a time, in one array that each call overwrites. */
  forEachTile(
    use: (cells: Float64Array, firstRow: number, rowCount: number) => void,
    start = 0,
    end = this.rowCount,
  ): void {
    const width = this.schema.columns.length;
    const tileRows = Math.min(this.rowCount, Math.max(LEAST_TILE_ROWS, Math.floor(CELLS_PER_TILE / width)));
    this.#tile ??= new Float64Array(tileRows * width);
    for (let first = start; first < end; first += tileRows) {
      const last = Math.min(end, first + tileRows);
      this.read(first, last, this.#tile, 0);
      use(this.#tile, first, last - first);
    }
  }

  /** Makes `read` throw at a missing cell. */
  refuseMissing(type: string): this {
    this.#missingRefusedBy = type;
    return this;
  }

  /** Reports the categories read so far that training did not see: to `onWarning`, or else once to the console. */
  reportUnseen(onWarning?: WarningHandler): void {
    if (!this.#unseen) return;
    const topics = logged.get(this.schema) ?? new Set();
    logged.set(this.schema, topics);
    for (const [column, levels] of this.#unseen) {
      const where = describeColumn(this.schema, column);
      const message = `In ${where}, not seen in training: ${listValues([...levels], 5)}.`;
      if (onWarning) {
        onWarning(message);
      } else if (!topics.has(where)) {
        topics.add(where);
        console.warn(message);
      }
    }
  }

  /** Any cell that is not simply a finite number in a column of numbers. */
  protected encode(cell: unknown, row: number, column: number): number {
    const info = this.schema.columns[column];
    const value = encodeCell(info, cell);
    if (value === undefined) throw wrongCell(info, cell, row, describeColumn(this.schema, column));
    if (this.#missingRefusedBy && Number.isNaN(value)) {
      throw new RangeError(
        `Row ${row}, ${describeColumn(this.schema, column)}: the value is missing, and ${this.#missingRefusedBy} ` +
          "cannot use missing values. Put imputer() before it in a pipeline.",
      );
    }
    if (value === UNSEEN && info.type === "category") {
      this.#unseen ??= new Map();
      this.#unseen.set(column, (this.#unseen.get(column) ?? new Set()).add(cell));
    }
    return value;
  }
}
