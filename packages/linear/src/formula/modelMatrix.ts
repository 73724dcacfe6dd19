import type { RowSource } from "@ml/core/authoring";
import type { MatrixColumn, Part } from "./layout.js";

/** Rows are built a few hundred at a time, so that those being written stay in the cache. */
const TILE_ROWS = 256;

/** The rows from `start` up to `end` of a column, which go to `into[offset]`, `into[offset + stride]`, … */
interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly into: Float64Array;
  readonly offset: number;
  readonly stride: number;
}

/** Copies four neighbouring columns, which takes half as long as copying each by itself. */
function copyFour(
  [a, b, c, d]: readonly Float64Array[],
  { start, end, into, offset, stride }: Stretch,
): void {
  for (let row = start, place = offset; row < end; row++, place += stride) {
    into[place] = a[row];
    into[place + 1] = b[row];
    into[place + 2] = c[row];
    into[place + 3] = d[row];
  }
}

function writePart(
  values: Float64Array,
  { index, isIndicator }: Part,
  isFirst: boolean,
  stretch: Stretch,
): void {
  const { start, end, into, offset, stride } = stretch;
  for (let row = start, place = offset; row < end; row++, place += stride) {
    const factor = isIndicator ? Number(values[row] === index) : values[row];
    into[place] = isFirst ? factor : into[place] * factor;
  }
}

/** The model matrix, computed from the variables as it is read: a factor of 1,000 levels stays one column of codes. */
export class ModelMatrix implements RowSource {
  readonly width: number;
  #tile: Float64Array | undefined;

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
    // Scattered writes are slow in memory that another thread has read, so they go to a tile of our own.
    this.#tile ??= new Float64Array(Math.min(this.rowCount, TILE_ROWS) * width);
    for (let first = start; first < end; first += TILE_ROWS) {
      const last = Math.min(end, first + TILE_ROWS);
      this.#fill(this.#tile, first, last);
      into.set(this.#tile.subarray(0, (last - first) * width), offset + (first - start) * width);
    }
  }

  #fill(into: Float64Array, start: number, end: number): void {
    const stored = this.columns.map((column) => this.#stored(column));
    for (let column = 0; column < this.width; ) {
      const stretch = { start, end, into, offset: column, stride: this.width };
      const four = stored.slice(column, column + 4).filter((values) => values !== undefined);
      if (four.length === 4) copyFour(four, stretch);
      else this.#write(this.columns[column], stretch);
      column += four.length === 4 ? 4 : 1;
    }
  }

  /** One whole column, which is not to be written to. `scratch` holds it unless a variable does already. */
  column(column: number, scratch?: Float64Array): Float64Array {
    const stored = this.#stored(this.columns[column]);
    if (stored) return stored;
    const into = scratch ?? new Float64Array(this.rowCount);
    this.#write(this.columns[column], { start: 0, end: this.rowCount, into, offset: 0, stride: 1 });
    return into;
  }

  #stored({ parts }: MatrixColumn): Float64Array | undefined {
    return parts.length === 1 && !parts[0].isIndicator ? this.#valuesOf(parts[0]) : undefined;
  }

  #valuesOf({ variable, index, isIndicator }: Part): Float64Array {
    return this.values[variable][isIndicator ? 0 : index];
  }

  #write({ parts }: MatrixColumn, stretch: Stretch): void {
    for (let position = 0; position < parts.length; position++) {
      writePart(this.#valuesOf(parts[position]), parts[position], position === 0, stretch);
    }
  }
}
