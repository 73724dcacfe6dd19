// A fitted model's work on new rows. They go through the fit's own frame and kernels, so ties fall the same way.
import { Matrix, type Schema } from "@ml/core";
import {
  type Arena,
  type Kernel,
  ONE_TASK,
  type RowSource,
  roundUp,
  streamRows,
  UNCLEARED,
  withArena,
} from "@ml/core/authoring";
import { withLateChecks } from "@ml/core/linalg";
import type { Frame } from "../frame.js";
import {
  Frame as FrameStruct,
  labelNewRows,
  measureAllDistances,
  NewRows,
  PANEL_ROWS,
} from "../generated/kMeans.js";
import { Centers, padded } from "./centers.js";
import { Partition } from "./partition.js";

/** Centres in their frame. */
export interface FramedCenters {
  readonly frame: Frame;
  readonly cells: Float64Array;
}

/** Up to this many rows use buffers that stay in the arena with the model. A task takes a multiple of it. */
const FEW_ROWS = 16;
const CELLS_PER_TASK = 8192;
const TASKS_PER_BLOCK = 16;

function rowsPerTask(width: number, centerCount: number): number {
  return roundUp(CELLS_PER_TASK / Math.max(width, centerCount / 2, 8), FEW_ROWS);
}

/** The buffers for a block of new rows. */
interface Desk {
  readonly partition: Partition;
  readonly job: NewRows;
}

function openDesk(arena: Arena, { frame }: FramedCenters, centers: Centers, mostRows: number): Desk {
  const { width, count } = centers;
  const rowCount = Math.min(mostRows, TASKS_PER_BLOCK * rowsPerTask(width, count));
  const cells = arena.allocate(Float64Array, rowCount * width, UNCLEARED);
  const partition = new Partition(arena, { cells, rowCount, width }, centers);
  const origin = arena.copy(Float64Array, frame.origin);
  // In whole cache lines.
  const scratchLength = PANEL_ROWS * roundUp(2 + width + padded(count), 2);
  const job = arena.struct(NewRows, {
    frame: arena.struct(FrameStruct, { width, origin, factor: 1 / frame.unit }),
    partition: partition.struct,
    rowsPerTask: rowsPerTask(width, count),
    scratch: arena.allocate(Float32Array, scratchLength * arena.threadCount, UNCLEARED),
    scratchLength,
  });
  return { partition, job };
}

function upload(arena: Arena, model: FramedCenters): Desk {
  const width = model.frame.origin.length;
  const centers = new Centers(arena, model.cells.length / width, width);
  centers.place(model.cells);
  return openDesk(arena, model, centers, FEW_ROWS);
}

function runInBlocks(
  arena: Arena,
  kernel: Kernel<NewRows>,
  { partition, job }: Desk,
  source: RowSource,
  collect: (start: number, rowCount: number) => void,
): void {
  const { rowCount: blockRows, width } = partition.points;
  streamRows(arena, source, { width, blockRows }, ({ cells, start, rowCount, readNext }) => {
    partition.rows.cells = cells;
    partition.rows.count = rowCount;
    arena.run(kernel, job, {
      tasks: Math.ceil(rowCount / job.rowsPerTask),
      nanoseconds: rowCount * (width + 8) * (1 + partition.centers.count / 16),
      meanwhile: readNext,
    });
    collect(start, rowCount);
  });
}

export function nearestCenters(model: FramedCenters, source: RowSource): Int32Array {
  const { rowCount } = source;
  return withArena((arena) => {
    const resident = arena.resident(model, upload);
    const { centers, points, rows } = resident.partition;
    if (rowCount <= FEW_ROWS) {
      source.read(0, rowCount, points.cells.view, 0);
      rows.count = rowCount;
      arena.run(labelNewRows, resident.job, ONE_TASK);
      return resident.partition.labels.view.slice(0, rowCount);
    }
    const labels = new Int32Array(rowCount);
    const desk = openDesk(arena, model, centers, rowCount);
    const collect = (start: number, count: number) =>
      labels.set(desk.partition.labels.view.subarray(0, count), start);
    withLateChecks(
      source,
      centers.width,
      (unchecked) => runInBlocks(arena, labelNewRows, desk, unchecked, collect),
      () => !desk.job.hasFarRow,
    );
    return labels;
  });
}

/** `schema` names a column for each centre. */
export function distancesToCenters(model: FramedCenters, source: RowSource, schema: Schema): Matrix {
  const result = Matrix.zeros(source.rowCount, schema.columns.length, schema);
  withArena((arena) => {
    const { centers } = arena.resident(model, upload).partition;
    const desk = openDesk(arena, model, centers, source.rowCount);
    const blockRows = desk.partition.points.rowCount;
    const distances = arena.allocate(Float64Array, blockRows * centers.count, UNCLEARED);
    desk.job.distances = distances;
    runInBlocks(arena, measureAllDistances, desk, source, (start, count) =>
      result.data.set(distances.view.subarray(0, count * centers.count), start * centers.count),
    );
  });
  return result;
}
