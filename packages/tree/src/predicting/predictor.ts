// Streams rows through whichever kernel suits the trees.
import {
  type Arena,
  countOf,
  ONE_TASK,
  type RowSource,
  requireMemory,
  rowsPerBlock,
  streamRows,
  UNCLEARED,
  withArena,
} from "@ml/core/authoring";
import { Batch } from "../generated/walk.js";
import type { Method, TreeSum } from "./treeSum.js";

/** Gives `outputCount` sums for each row. A row's sums do not depend on the batch, to the last bit. */
export type Predictor = (source: RowSource) => Float64Array;

const TASKS_PER_THREAD = 4;
const MAX_BLOCK_CELLS = 2 ** 21;
/** Rows must travel to another core's cache, which for little work on wide rows costs more than it saves. */
const NANOSECONDS_TO_SHARE_A_CELL = 0.6;

/** The method's trees, with a job for one row, so that the commonest call allocates nothing in the arena. */
function upload(arena: Arena, { schema, outputCount }: TreeSum, method: Method) {
  const allocateJob = method.upload(arena);
  const columnCount = schema.columns.length;
  const rows = arena.allocate(Float64Array, columnCount);
  const sums = arena.allocate(Float64Array, outputCount);
  const batch = arena.struct(Batch, { rows, rowCount: 1, columnCount, rowsPerTask: 1, sums, outputCount });
  return { allocateJob, row: rows, sums, oneRowJob: allocateJob(batch, 1) };
}

/** How many rows are read at once, and how many of them make a task. */
function blockShape(method: Method, totalRows: number, width: number, threadCount: number) {
  if (threadCount === 1) {
    const rowCount = Math.min(totalRows, method.maxTaskRows);
    return { rowCount, rowsPerTask: Math.max(method.minTaskRows, rowCount) };
  }
  const taskCount = TASKS_PER_THREAD * threadCount;
  const enoughToShare = Math.min(taskCount, Math.floor(MAX_BLOCK_CELLS / width / method.maxTaskRows));
  const rowCount = Math.min(totalRows, Math.max(rowsPerBlock(width), enoughToShare * method.maxTaskRows));
  const evenShare = Math.ceil(rowCount / taskCount);
  return { rowCount, rowsPerTask: Math.max(method.minTaskRows, Math.min(method.maxTaskRows, evenShare)) };
}

function sumBatch(
  arena: Arena,
  source: RowSource,
  { schema, outputCount }: TreeSum,
  method: Method,
  allocateJob: ReturnType<Method["upload"]>,
): Float64Array {
  const columnCount = schema.columns.length;
  const threadCount = method.nanoseconds > NANOSECONDS_TO_SHARE_A_CELL * columnCount ? arena.threadCount : 1;
  const shape = blockShape(method, source.rowCount, Math.max(columnCount, outputCount), threadCount);
  // One block's sums are copied out while the kernel writes the next's.
  const sums = [0, 1].map(() => arena.allocate(Float64Array, shape.rowCount * outputCount, UNCLEARED));
  const batch = arena.struct(Batch, { columnCount, outputCount, ...shape });
  const job = allocateJob(batch, threadCount);
  const result = new Float64Array(source.rowCount * outputCount);
  // The kernels look for infinity, on every thread and faster than a reader could.
  const unchecked = { rowCount: source.rowCount, read: (source.readUnchecked ?? source.read).bind(source) };
  let copyLastSums = () => {};
  streamRows(arena, unchecked, { width: columnCount, blockRows: shape.rowCount }, (block) => {
    const { cells, start, rowCount } = block;
    const [own] = sums.reverse();
    batch.rows = cells;
    batch.rowCount = rowCount;
    batch.sums = own;
    arena.run(method.kernel, job, {
      tasks: Math.ceil(rowCount / shape.rowsPerTask),
      nanoseconds: rowCount * method.nanoseconds,
      meanwhile() {
        copyLastSums();
        block.readNext();
      },
    });
    // This throws, and names the cell.
    if (batch.hasInfinity) source.read(start, start + rowCount, cells.view, 0);
    copyLastSums = () => result.set(own.view.subarray(0, rowCount * outputCount), start * outputCount);
  });
  copyLastSums();
  return result;
}

/** `methodFor` chooses the kernel for each call. */
export function predictorOf(sum: TreeSum, methodFor: (rowCount: number) => Method): Predictor {
  const uploadMethod = (arena: Arena, method: Method) => upload(arena, sum, method);

  function sumOneRow(arena: Arena, source: RowSource, method: Method): Float64Array {
    const { row, sums, oneRowJob } = arena.resident(method, uploadMethod);
    source.read(0, 1, row.view, 0);
    arena.run(method.kernel, oneRowJob, ONE_TASK);
    const found = sums.view;
    const result = new Float64Array(found.length);
    for (let output = 0; output < found.length; output++) result[output] = found[output];
    return result;
  }

  return (source) =>
    withArena((arena) => {
      const { rowCount } = source;
      const method = methodFor(rowCount);
      if (rowCount === 1) return sumOneRow(arena, source, method);
      requireMemory(8 * rowCount * sum.outputCount, () => `Predicting ${countOf(rowCount, "row")}`);
      return sumBatch(arena, source, sum, method, arena.resident(method, uploadMethod).allocateJob);
    });
}
