// Dense rows times a matrix, streamed.
import { type Arena, type RowSource, roundUp, streamRows, UNCLEARED, withArena } from "@ml/core/authoring";
import { Dense, padToTiles } from "@ml/core/linalg";
import type { Columns } from "../columns.js";
import { ProjectJob, projectOneRow, projectRows, TILE } from "../generated/project.js";

const CELLS_PER_TASK = 4096;
const TASKS_PER_BLOCK = 16;

export interface Projection {
  /** How the rows are first centred and scaled, if they are. */
  readonly columns?: Columns;
  /** The weights of each output in turn. */
  readonly axes: Float64Array;
  readonly width: number;
}

/** Turns row-major vectors of the given width into columns. */
export function transpose(
  vectors: Float64Array,
  width: number,
  transposed: Float64Array = new Float64Array(vectors.length),
): Float64Array {
  const count = vectors.length / width;
  for (let column = 0, place = 0; column < width; column++) {
    for (let vector = 0; vector < count; vector++) transposed[place++] = vectors[vector * width + column];
  }
  return transposed;
}

/** The job, and the room for a single row and its image. */
function upload(arena: Arena, { columns, axes, width }: Projection) {
  const outputCount = axes.length / width;
  const panels = arena.allocate(Float64Array, padToTiles(outputCount) * width);
  const interleaved = panels.view;
  for (let output = 0; output < outputCount; output++) {
    const lane = output % TILE;
    for (let column = 0; column < width; column++) {
      const weight = axes[output * width + column] / (columns?.scales[column] ?? 1);
      interleaved[(output - lane) * width + TILE * column + lane] = weight;
    }
  }
  const job = arena.struct(ProjectJob, {
    width,
    origin: arena.copy(Float64Array, columns?.origin ?? new Float64Array(width)),
    offsets: arena.copy(Float64Array, columns?.offsets ?? new Float64Array(width)),
    panels,
    outputCount,
    rowsPerTask: padToTiles(CELLS_PER_TASK / Math.max(width, outputCount)),
    // The spare room keeps the threads' parts on different cache lines.
    scratchLength: TILE * (width + 4 * TILE),
  });
  const image = arena.allocate(Float64Array, outputCount + 2 * TILE).from(0, outputCount);
  return { job, row: arena.allocate(Float64Array, width), image };
}

/**
 * Hands `use` the images of one block of rows after another, and tells whether all were finite. If it
 * `overlaps` the work on the next block, `use` may only read them.
 */
export function projectBlocks(
  projection: Projection,
  rows: RowSource,
  use: (images: Dense, start: number) => void,
  { overlaps = false } = {},
): boolean {
  return withArena((arena) => {
    const { job } = arena.resident(projection, upload);
    const { width, outputCount, rowsPerTask } = job;
    const blockRows = Math.min(rows.rowCount, TASKS_PER_BLOCK * rowsPerTask);
    const buffers = [0, 1].map(() => arena.allocate(Float64Array, blockRows * outputCount, UNCLEARED));
    job.scratch = arena.allocate(Float64Array, arena.threadCount * job.scratchLength, UNCLEARED);
    job.areFinite = true;
    let useLastBlock: (() => void) | undefined;
    streamRows(arena, rows, { width, blockRows }, ({ cells, start, rowCount, readNext }) => {
      const images = buffers[(start / blockRows) % 2];
      job.cells = cells;
      job.rowCount = rowCount;
      job.images = images;
      arena.run(projectRows, job, {
        tasks: Math.ceil(rowCount / rowsPerTask),
        nanoseconds: rowCount * width * (1 + outputCount / 10),
        meanwhile() {
          useLastBlock?.();
          readNext();
        },
      });
      const useBlock = () => use(new Dense(images, rowCount, outputCount), start);
      if (overlaps) useLastBlock = useBlock;
      else useBlock();
    });
    useLastBlock?.();
    return job.areFinite;
  });
}

function projectOne(projection: Projection, rows: RowSource, into: Float64Array): boolean {
  return withArena((arena) => {
    const { job, row, image } = arena.resident(projection, upload);
    rows.read(0, 1, row.view, 0);
    job.cells = row;
    job.images = image;
    job.scratch = arena.allocate(Float64Array, arena.threadCount * job.scratchLength, UNCLEARED);
    job.areFinite = true;
    // One task for each thread, so that its weights stay in that core's cache.
    const outputsPerTask = roundUp(into.length / arena.threadCount, 2 * TILE);
    job.outputsPerTask = outputsPerTask;
    arena.run(projectOneRow, job, {
      tasks: Math.ceil(into.length / outputsPerTask),
      nanoseconds: projection.axes.length / 5,
    });
    into.set(image.view);
    return job.areFinite;
  });
}

/** Writes the images one after another, and tells whether all are finite. */
export function projectDense(projection: Projection, rows: RowSource, into: Float64Array): boolean {
  if (rows.rowCount === 1) return projectOne(projection, rows, into);
  const copy = (images: Dense, start: number) => images.copyInto(into, start * images.columnCount);
  return projectBlocks(projection, rows, copy, { overlaps: true });
}
