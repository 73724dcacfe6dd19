// Rows times a matrix, streamed. Transforming, inverting and the covariance solver's second pass are all this.
import { Matrix, type Schema } from "@ml/core";
import { type Arena, type RowSource, rowsPerBlock, streamRows, withArena } from "@ml/core/authoring";
import { Dense, multiply, pack, withLateChecks } from "@ml/core/linalg";
import { type Columns, prepareStandardizing, standardize } from "./columns.js";
import { FORMAT } from "./options.js";

export interface Projection {
  /** How the rows are first centred and scaled, if they are. */
  readonly columns?: Columns;
  /** The weights of each output in turn. */
  readonly axes: Float64Array;
  readonly width: number;
}

function upload(arena: Arena, { columns, axes, width }: Projection) {
  return {
    job: columns && prepareStandardizing(arena, columns),
    packed: pack(arena, Dense.copy(arena, axes, axes.length / width, width).transposed),
  };
}

/** Hands `use` the images of one block of rows after another. */
export function projectBlocks(
  projection: Projection,
  rows: RowSource,
  use: (images: Dense, start: number) => void,
): void {
  const { width } = projection;
  withArena((arena) => {
    const { job, packed } = arena.resident(projection, upload);
    const blockRows = Math.min(rows.rowCount, rowsPerBlock(Math.max(width, packed.columnCount)));
    const buffer = Dense.allocate(arena, blockRows, packed.columnCount, { cleared: false });
    streamRows(arena, rows, { width, blockRows }, ({ cells, start, rowCount, readNext }) => {
      const block = new Dense(cells, rowCount, width);
      const images = rowCount === blockRows ? buffer : buffer.rows(0, rowCount);
      if (job) standardize(arena, job, block);
      multiply(block, packed, images, { meanwhile: start + rowCount < rows.rowCount ? readNext : undefined });
      use(images, start);
    });
  });
}

function firstNotFinite(values: Float64Array): number {
  for (let place = 0; place < values.length; place++) if (!Number.isFinite(values[place])) return place;
  return -1;
}

/** The images of all the rows, in the columns of `schema`. */
export function project(projection: Projection, rows: RowSource, schema: Schema): Matrix {
  const count = schema.columns.length;
  const result = Matrix.zeros(rows.rowCount, count, schema);
  function fill(unchecked: RowSource): number {
    projectBlocks(projection, unchecked, ({ cells, rowCount }, start) =>
      result.data.set(cells.from(0, rowCount * count).view, start * count),
    );
    return firstNotFinite(result.data);
  }
  const place = withLateChecks(rows, projection.width, fill, (found) => found < 0);
  if (place >= 0)
    throw new RangeError(`Row ${Math.floor(place / count)}: the values overflow in ${FORMAT.type}.`);
  return result;
}
