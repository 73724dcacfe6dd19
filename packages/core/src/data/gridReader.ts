import { RowReader } from "./rowReader.js";
import type { Schema } from "./schema.js";
import type { NumberArray } from "./storedColumn.js";

/** A matrix or a two-dimensional ndarray over a typed array. */
export interface Grid {
  readonly schema: Schema;
  readonly rowCount: number;
  readonly data: NumberArray;
  readonly offset: number;
  readonly stride: readonly number[];
}

/** Whether the grid holds only numbers, in the places where `schema` wants them. Codes of levels need checking. */
export function fitsAsItIs({ schema: own }: Grid, schema: Schema): boolean {
  if (own.columns.length !== schema.columns.length) return false;
  for (let column = 0; column < own.columns.length; column++) {
    const given = own.columns[column];
    const wanted = schema.columns[column];
    if (given.type !== "number" || wanted.type === "category" || (own.named && given.name !== wanted.name))
      return false;
  }
  return true;
}

/** Reads a grid that needs no matching or recoding, with nothing to set up for each column. */
export class GridReader extends RowReader {
  constructor(
    schema: Schema,
    private readonly grid: Grid,
  ) {
    super(schema, grid.rowCount);
  }

  read(start: number, end: number, into: Float64Array, offset: number): void {
    const { data, stride } = this.grid;
    const width = this.schema.columns.length;
    const step = stride[1];
    for (let row = start, place = offset; row < end; row++) {
      for (
        let column = 0, from = this.grid.offset + row * stride[0];
        column < width;
        column++, from += step
      ) {
        const value = data[from];
        if (value - value !== 0) this.encode(value, row, column);
        into[place++] = value;
      }
    }
  }
}
