import type { RowSource } from "@ml/core/authoring";
import type { MatrixColumn } from "./layout.js";

/** Rows are built a few at a time, so that those being written stay in the first-level cache. */
const CELLS_PER_TILE = 4096;

/** The model matrix, computed from the variables as it is read: a factor of 1,000 levels stays one column of codes. */
export class ModelMatrix implements RowSource {
  readonly width: number;

  constructor(
    readonly rowCount: number,
    readonly columns: readonly MatrixColumn[],
    /** Each variable's columns of numbers. */
    readonly values: readonly (readonly Float64Array[])[],
  ) {
    this.width = columns.length;
  }

  /** The matrix of other columns, over the same variables. */
  with(columns: readonly MatrixColumn[]): ModelMatrix {
    return new ModelMatrix(this.rowCount, columns, this.values);
  }

  read(start: number, end: number, into: Float64Array, offset: number): void {
    const { width } = this;
    const tileRows = Math.max(16, Math.floor(CELLS_PER_TILE / width));
    for (let first = start; first < end; first += tileRows) {
      const last = Math.min(end, first + tileRows);
      for (let column = 0; column < width; column++) {
        this.#write(column, first, last, into, offset + (first - start) * width + column, width);
      }
    }
  }

  /** One whole column, which is not to be written to. `scratch` holds it unless a variable does already. */
  column(column: number, scratch: Float64Array = new Float64Array(this.rowCount)): Float64Array {
    const { parts } = this.columns[column];
    if (parts.length === 1 && !parts[0].isIndicator) return this.values[parts[0].variable][parts[0].index];
    this.#write(column, 0, this.rowCount, scratch, 0, 1);
    return scratch;
  }

  #write(
    column: number,
    start: number,
    end: number,
    into: Float64Array,
    offset: number,
    stride: number,
  ): void {
    const { parts } = this.columns[column];
    for (let position = 0; position < parts.length; position++) {
      const { variable, index, isIndicator } = parts[position];
      const values = this.values[variable][isIndicator ? 0 : index];
      if (position === 0 && !isIndicator) {
        for (let row = start, place = offset; row < end; row++, place += stride) into[place] = values[row];
        continue;
      }
      for (let row = start, place = offset; row < end; row++, place += stride) {
        const factor = isIndicator ? Number(values[row] === index) : values[row];
        into[place] = position === 0 ? factor : into[place] * factor;
      }
    }
  }
}
