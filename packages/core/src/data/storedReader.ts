import { codeOf, decodeCell } from "./cells.js";
import { copyRun } from "./copyNumbers.js";
import { RowReader } from "./rowReader.js";
import { type Schema, UNSEEN } from "./schema.js";
import type { StoredColumn } from "./storedColumn.js";

/** Columns are copied a few rows at a time, so that the rows being written stay in the first-level cache. */
const CELLS_PER_TILE = 2048;

/** Reads tables, matrices and ndarrays where they lie. */
export class StoredReader extends RowReader {
  /** For each category column, the model's code for each of the data's codes. */
  readonly #recodings: (Int32Array | undefined)[];

  constructor(
    schema: Schema,
    rowCount: number,
    /** The source of each of the schema's columns. */
    private readonly sources: readonly StoredColumn[],
  ) {
    super(schema, rowCount);
    this.#recodings = sources.map(({ info }, column) => {
      const wanted = schema.columns[column];
      // For fewer rows than levels, looking up each cell is less work.
      if (info.type !== "category" || wanted.type !== "category" || rowCount < info.levels.length)
        return undefined;
      const codes = new Int32Array(info.levels.length);
      for (let code = 0; code < codes.length; code++)
        codes[code] = info === wanted ? code : codeOf(wanted, info.levels[code]);
      return codes;
    });
  }

  read(start: number, end: number, into: Float64Array, offset: number): void {
    const width = this.sources.length;
    const tileRows = Math.max(32, Math.floor(CELLS_PER_TILE / width));
    for (let first = start; first < end; first += tileRows) {
      const last = Math.min(end, first + tileRows);
      for (let column = 0; column < width; column++) {
        const place = offset + (first - start) * width + column;
        const { type } = this.sources[column].info;
        const wanted = this.schema.columns[column].type;
        const plain = type === "number" ? wanted !== "category" : type === "date" && wanted === "date";
        if (plain) this.#copyNumbers(column, first, last, into, place);
        else this.#convert(column, first, last, into, place);
      }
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

  #convert(column: number, start: number, end: number, into: Float64Array, firstPlace: number): void {
    const { info, data, offset, stride } = this.sources[column];
    const recoding = this.#recodings[column];
    for (let row = start, place = firstPlace; row < end; row++, place += this.sources.length) {
      const value = data[offset + row * stride];
      if (recoding && value >= 0 && recoding[value] >= 0) into[place] = recoding[value];
      // An earlier step of a pipeline has met this category, and reported it.
      else if (
        value === UNSEEN &&
        info.type === "category" &&
        this.schema.columns[column].type === "category"
      )
        into[place] = UNSEEN;
      else into[place] = this.encode(decodeCell(info, value), row, column);
    }
  }
}
