import { codeOf, decodeCell } from "./cells.js";
import { copyRun } from "./copyNumbers.js";
import { RowReader } from "./rowReader.js";
import { type ColumnInfo, type Schema, UNSEEN } from "./schema.js";
import type { StoredColumn } from "./storedColumn.js";

/** Columns are copied a few rows at a time, so that the rows being written stay in the cache. */
const CELLS_PER_TILE = 8192;
const LEAST_TILE_ROWS = 64;
/** Fewer rows are read cell by cell, with nothing to set up for each column. */
const ROWS_WORTH_A_RUN = 4;

/** Whether finite values of the one column mean the same in the other. */
function passesAsItIs({ type }: ColumnInfo, wanted: ColumnInfo): boolean {
  return type === "number" ? wanted.type !== "category" : type === "date" && wanted.type === "date";
}

/** Reads tables, matrices and ndarrays where they lie. */
export class StoredReader extends RowReader {
  /** For each category column, the model's code for each of the data's codes. */
  readonly #recodings: Int32Array[] = [];

  constructor(
    schema: Schema,
    rowCount: number,
    /** The source of each of the schema's columns. */
    private readonly sources: readonly StoredColumn[],
  ) {
    super(schema, rowCount);
  }

  read(start: number, end: number, into: Float64Array, offset: number): void {
    const width = this.sources.length;
    if (end - start < ROWS_WORTH_A_RUN) {
      for (let row = start; row < end; row++) this.#readRow(row, into, offset + (row - start) * width);
      return;
    }
    const tileRows = Math.max(LEAST_TILE_ROWS, Math.floor(CELLS_PER_TILE / width));
    for (let first = start; first < end; first += tileRows) {
      const last = Math.min(end, first + tileRows);
      for (let column = 0; column < width; column++) {
        const place = offset + (first - start) * width + column;
        if (passesAsItIs(this.sources[column].info, this.schema.columns[column]))
          this.#copyNumbers(column, first, last, into, place);
        else this.#recode(column, first, last, into, place);
      }
    }
  }

  #readRow(row: number, into: Float64Array, firstPlace: number): void {
    const { sources } = this;
    const { columns } = this.schema;
    for (let column = 0; column < sources.length; column++) {
      const { info, data, offset, stride } = sources[column];
      const value = data[offset + row * stride];
      if (value - value === 0 && passesAsItIs(info, columns[column])) into[firstPlace + column] = value;
      else into[firstPlace + column] = this.#convert(row, column);
    }
  }

  #copyNumbers(column: number, start: number, end: number, into: Float64Array, firstPlace: number): void {
    const { data, offset, stride } = this.sources[column];
    const width = this.sources.length;
    const source = { data, first: offset + start * stride, step: stride };
    const target = { data: into, first: firstPlace, step: width };
    const length = end - start;
    for (
      let row = copyRun(source, target, 0, length);
      row < length;
      row = copyRun(source, target, row + 1, length)
    ) {
      into[firstPlace + row * width] = this.encode(data[source.first + row * stride], start + row, column);
    }
  }

  #recode(column: number, start: number, end: number, into: Float64Array, firstPlace: number): void {
    const { data, offset, stride } = this.sources[column];
    const width = this.sources.length;
    const recoding = this.#recodingOf(column);
    for (let row = start, place = firstPlace; row < end; row++, place += width) {
      const value = data[offset + row * stride];
      const code = value | 0;
      if (code === value && code >= 0 && code < recoding.length && recoding[code] >= 0)
        into[place] = recoding[code];
      else into[place] = this.#convert(row, column);
    }
  }

  /** Empty unless both are categories; and for fewer rows than levels, where looking up each cell is less work. */
  #recodingOf(column: number): Int32Array {
    if (this.#recodings[column]) return this.#recodings[column];
    const { info } = this.sources[column];
    const wanted = this.schema.columns[column];
    const isWorthIt = wanted.type === "category" && this.rowCount >= info.levels.length;
    const codes = new Int32Array(isWorthIt ? info.levels.length : 0);
    for (let code = 0; code < codes.length; code++)
      codes[code] = info === wanted ? code : codeOf(wanted, info.levels[code]);
    this.#recodings[column] = codes;
    return codes;
  }

  #convert(row: number, column: number): number {
    const { info, data, offset, stride } = this.sources[column];
    const value = data[offset + row * stride];
    // An earlier step of a pipeline has met this category, and reported it.
    if (value === UNSEEN && info.type === "category" && this.schema.columns[column].type === "category")
      return UNSEEN;
    return this.encode(decodeCell(info, value), row, column);
  }
}
