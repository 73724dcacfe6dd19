// Rows times a matrix, streamed. Transforming, inverting and the covariance solver's second pass are all this.
import { Matrix, type Schema } from "@ml/core";
import { type Arena, type RowSource, streamRows, withArena } from "@ml/core/authoring";
import { Dense, withLateChecks } from "@ml/core/linalg";
import type { Columns } from "./columns.js";
import { ProjectJob, projectRows, TILE } from "./generated/project.js";
import { FORMAT } from "./options.js";

const CELLS_PER_TASK = 4096;
const TASKS_PER_BLOCK = 16;

export interface Projection {
  /** How the rows are first centred and scaled, if they are. */
  readonly columns?: Columns;
  /** The weights of each output in turn. */
  readonly axes: Float64Array;
  readonly width: number;
}

function upload(arena: Arena, { columns, axes, width }: Projection): ProjectJob {
  const outputCount = axes.length / width;
  const panels = arena.allocate(Float64Array, TILE * Math.ceil(outputCount / TILE) * width);
  const interleaved = panels.view;
  for (let output = 0; output < outputCount; output++) {
    const lane = output % TILE;
    for (let column = 0; column < width; column++) {
      const weight = axes[output * width + column] / (columns?.scales[column] ?? 1);
      interleaved[(output - lane) * width + TILE * column + lane] = weight;
    }
  }
  return arena.struct(ProjectJob, {
    width,
    origin: arena.copy(Float64Array, columns?.origin ?? new Float64Array(width)),
    offsets: arena.copy(Float64Array, columns?.offsets ?? new Float64Array(width)),
    panels,
    outputCount,
    rowsPerTask: TILE * Math.ceil(CELLS_PER_TASK / TILE / Math.max(width, outputCount)),
    // The spare room keeps the threads' parts on different cache lines.
    scratchLength: TILE * (width + 4 * TILE),
  });
}

/** Hands `use` the images of one block of rows after another. */
export function projectBlocks(
  projection: Projection,
  rows: RowSource,
  use: (images: Dense, start: number) => void,
): void {
  withArena((arena) => {
    const job = arena.resident(projection, upload);
    const { width, outputCount, rowsPerTask } = job;
    const blockRows = Math.min(rows.rowCount, TASKS_PER_BLOCK * rowsPerTask);
    const images = arena.allocate(Float64Array, blockRows * outputCount, { cleared: false });
    job.images = images;
    job.scratch = arena.allocate(Float64Array, arena.threadCount * job.scratchLength, { cleared: false });
    streamRows(arena, rows, { width, blockRows }, ({ cells, start, rowCount, readNext }) => {
      job.cells = cells;
      job.rowCount = rowCount;
      arena.run(projectRows, job, {
        tasks: Math.ceil(rowCount / rowsPerTask),
        nanoseconds: rowCount * width * (1 + outputCount / 10),
        meanwhile: start + rowCount < rows.rowCount ? readNext : undefined,
      });
      use(new Dense(images, rowCount, outputCount), start);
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
    projectBlocks(projection, unchecked, (images, start) => images.copyInto(result.data, start * count));
    return firstNotFinite(result.data);
  }
  const place = withLateChecks(rows, projection.width, fill, (found) => found < 0);
  if (place >= 0)
    throw new RangeError(`Row ${Math.floor(place / count)}: the values overflow in ${FORMAT.type}.`);
  return result;
}
