// Sparse matrices in the arena, and their products with dense ones.

import type { SparseMatrix } from "../data/sparseMatrix.js";
import {
  addGramRow,
  addShards,
  CELLS_PER_TASK,
  CopyJob,
  copyMatrix,
  multiplyRows,
  ScatterJob,
  SparseGramJob,
  SparseProductJob,
  SparseRows,
  scatterShard,
  TransposeJob,
  transposeRows,
} from "../generated/sparse.js";
import { Dense } from "../linalg/dense.js";
import type { LinearOperator } from "../linalg/randomizedSvd.js";
import { type Arena, UNCLEARED } from "../runtime/arena.js";
import type { Span } from "../runtime/heap.js";
import { withArena } from "../runtime/lifetime.js";

const MAX_SHARDS = 16;

/** Compressed rows in the arena. A row's columns may come in any order. */
export class Sparse {
  readonly rowStarts: Span<Int32Array>;
  readonly columns: Span<Int32Array>;
  readonly values: Span<Float64Array>;
  /** For kernels. */
  readonly struct: SparseRows;

  /** Room for `cellCount` cells, which the caller writes. */
  constructor(
    arena: Arena,
    readonly rowCount: number,
    readonly columnCount: number,
    cellCount: number,
  ) {
    const rowStarts = arena.allocate(Int32Array, rowCount + 1);
    const columns = arena.allocate(Int32Array, cellCount, UNCLEARED);
    const values = arena.allocate(Float64Array, cellCount, UNCLEARED);
    [this.rowStarts, this.columns, this.values] = [rowStarts, columns, values];
    this.struct = arena.struct(SparseRows, { rowCount, columnCount, rowStarts, columns, values });
  }

  static copy(arena: Arena, { rowCount, columnCount, rowStarts, columns, values }: SparseMatrix): Sparse {
    const cellCount = rowStarts[rowCount];
    const copy = new Sparse(arena, rowCount, columnCount, cellCount);
    copy.rowStarts.view.set(rowStarts);
    copy.columns.view.set(columns.subarray(0, cellCount));
    copy.values.view.set(values.subarray(0, cellCount));
    return copy;
  }

  get cellCount(): number {
    return this.rowStarts.view[this.rowCount];
  }

  /** For a kernel that shares out the rows by `firstRowOf`. */
  get taskCount(): number {
    return Math.ceil((this.cellCount + this.rowCount) / CELLS_PER_TASK);
  }
}

/** A copy of Xᵀ, in each of whose rows the columns ascend. */
export function transposeSparse(arena: Arena, source: Sparse): Sparse {
  const { rowCount, columnCount, cellCount } = source;
  const target = new Sparse(arena, columnCount, rowCount, cellCount);
  withArena(() => {
    const tasks = Math.max(1, Math.min(arena.threadCount, Math.floor(cellCount / (4 * columnCount))));
    const cursors = arena.allocate(Int32Array, tasks * columnCount);
    const job = arena.struct(TransposeJob, {
      source: source.struct,
      target: target.struct,
      cursors,
      share: Math.ceil(source.taskCount / tasks),
      isCounting: true,
    });
    arena.run(transposeRows, job, { tasks, nanoseconds: cellCount });
    startsFromCounts(cursors.view, target.rowStarts.view);
    job.isCounting = false;
    arena.run(transposeRows, job, { tasks, nanoseconds: 5 * cellCount });
  });
  return target;
}

/** Turns each task's count in each column into the place of its first cell there. */
function startsFromCounts(cursors: Int32Array, starts: Int32Array): void {
  const columnCount = starts.length - 1;
  for (let column = 0, total = 0; column < columnCount; column++) {
    for (let at = column; at < cursors.length; at += columnCount) {
      const count = cursors[at];
      cursors[at] = total;
      total += count;
    }
    starts[column + 1] = total;
  }
}

/** Into another layout of the same shape. */
export function copyDense(arena: Arena, source: Dense, target: Dense): Dense {
  const { rowCount, columnCount } = source;
  const rowsPerTask = Math.ceil(CELLS_PER_TASK / 2 / columnCount);
  const job = arena.struct(CopyJob, {
    source: source.cells,
    sourceRowStride: source.rowStride,
    sourceColumnStride: source.columnStride,
    target: target.cells,
    targetRowStride: target.rowStride,
    targetColumnStride: target.columnStride,
    rowCount,
    columnCount,
    rowsPerTask,
  });
  const tasks = Math.ceil(rowCount / rowsPerTask);
  arena.run(copyMatrix, job, { tasks, nanoseconds: rowCount * columnCount });
  return target;
}

/** out = left · right. Operands whose columns are not adjacent go through a copy. */
export function multiplySparse(left: Sparse, right: Dense, out: Dense): void {
  const width = out.columnCount;
  if (left.columnCount !== right.rowCount || left.rowCount !== out.rowCount || right.columnCount !== width) {
    const [a, b, c] = [left, right, out].map(({ rowCount, columnCount }) => `${rowCount} × ${columnCount}`);
    throw new RangeError(`Cannot multiply ${a} by ${b} into ${c}.`);
  }
  withArena((arena) => {
    const isAdjacent = (matrix: Dense) => (width === 1 ? matrix.rowStride : matrix.columnStride) === 1;
    const roomFor = ({ rowCount }: Dense) => Dense.allocate(arena, rowCount, width, UNCLEARED);
    const factors = isAdjacent(right) ? right : copyDense(arena, right, roomFor(right));
    const product = isAdjacent(out) ? out : roomFor(out);
    const job = arena.struct(SparseProductJob, {
      left: left.struct,
      right: factors.cells,
      rightStride: factors.rowStride,
      out: product.cells,
      outStride: product.rowStride,
      width,
    });
    const nanoseconds = (left.cellCount + left.rowCount) * (1 + width / 4);
    arena.run(multiplyRows, job, { tasks: left.taskCount, nanoseconds });
    if (product !== out) copyDense(arena, product, out);
  });
}

/** Each shard's sums must be cleared and added up, so there are few unless the cells far outnumber them. */
function shardCountFor({ cellCount, columnCount, taskCount }: Sparse, width: number): number {
  const affordable = 2 ** Math.floor(Math.log2(cellCount / (16 * columnCount * width)));
  return Math.min(taskCount, MAX_SHARDS, Math.max(2, affordable));
}

/** out = leftᵀ · right, with no copy of `left` by columns. `right` is row-major, with no gaps. */
export function multiplySparseTransposed(left: Sparse, right: Dense, out: Dense): void {
  const width = out.columnCount;
  withArena((arena) => {
    const length = left.columnCount * width;
    const shardCount = shardCountFor(left, width);
    const sums = arena.allocate(Float64Array, shardCount * length, UNCLEARED);
    const isRowMajor = out.rowStride === width && (width === 1 || out.columnStride === 1);
    const job = arena.struct(ScatterJob, {
      left: left.struct,
      right: right.cells,
      width,
      share: Math.ceil(left.taskCount / shardCount),
      shardCount,
      sums,
      out: isRowMajor ? out.cells : sums,
    });
    const nanoseconds = (left.cellCount + left.rowCount) * (1 + width / 4);
    arena.run(scatterShard, job, { tasks: shardCount, nanoseconds });
    arena.run(addShards, job, {
      tasks: Math.ceil(length / CELLS_PER_TASK),
      nanoseconds: shardCount * length,
    });
    if (!isRowMajor) copyDense(arena, new Dense(sums, left.columnCount, width), out);
  });
}

/** It holds X and Xᵀ for as long as the arena's scope lasts. */
export function sparseOperator(arena: Arena, matrix: SparseMatrix): LinearOperator {
  const rows = Sparse.copy(arena, matrix);
  const transposed = transposeSparse(arena, rows);
  return {
    rowCount: matrix.rowCount,
    columnCount: matrix.columnCount,
    apply: (vectors, out) => multiplySparse(rows, vectors.transposed, out.transposed),
    applyTransposed: (vectors, out) => multiplySparse(transposed, vectors.transposed, out.transposed),
  };
}

/** XᵀWX in the chosen columns, row-major. */
export function sparseGram(
  { rows, transposed }: { rows: Sparse; transposed: Sparse },
  weights: Span<Float64Array>,
  chosen: Int32Array,
): Float64Array {
  return withArena((arena) => {
    const out = arena.allocate(Float64Array, chosen.length ** 2, UNCLEARED);
    const job = arena.struct(SparseGramJob, {
      rows: rows.struct,
      transposed: transposed.struct,
      weights,
      chosen: arena.copy(Int32Array, chosen),
      chosenCount: chosen.length,
      scratch: arena.allocate(Float64Array, arena.threadCount * rows.columnCount),
      out,
    });
    const nanoseconds = (rows.cellCount ** 2 / rows.rowCount) * (chosen.length / rows.columnCount);
    arena.run(addGramRow, job, { tasks: chosen.length, nanoseconds });
    return out.view.slice();
  });
}
