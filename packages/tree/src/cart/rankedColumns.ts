import { type Arena, streamRows, withArena } from "@ml/core/authoring";
import { codeSetLength } from "../format/trees.js";
import { RankedColumns, RankJob, rankColumn, SORT_COUNTS, transposeRows } from "../generated/cart.js";
import type { TreeProblem } from "./problem.js";

/** Each column's ranks in the arena, and with `keepsOrders` its rows in order. */
export function rankColumns(
  arena: Arena,
  { schema, rows }: TreeProblem,
  keepsOrders: boolean,
): RankedColumns {
  const { rowCount } = rows;
  const columnCount = schema.columns.length;
  const cellCount = rowCount * columnCount;
  const unwritten = { cleared: false };
  const columns = arena.struct(RankedColumns, {
    rowCount,
    columnCount,
    setLengths: arena.copy(
      Int32Array,
      schema.columns.map((info) => (info.type === "category" ? codeSetLength(info) : 0)),
    ),
    values: arena.allocate(Float64Array, cellCount, unwritten),
    ranks: arena.allocate(Int32Array, cellCount, unwritten),
    ...(keepsOrders && { orders: arena.allocate(Int32Array, cellCount, unwritten) }),
  });
  withArena(() => {
    const job = arena.struct(RankJob, {
      columns,
      entries: arena.allocate(BigInt64Array, 2 * arena.threadCount * rowCount, unwritten),
      sortCounts: arena.allocate(Int32Array, arena.threadCount * SORT_COUNTS),
    });
    streamRows(arena, rows, { width: columnCount }, ({ cells, start, rowCount: blockRows, readNext }) => {
      Object.assign(job, { block: cells, firstRow: start, blockRows });
      arena.run(transposeRows, job, {
        tasks: columnCount,
        nanoseconds: blockRows * columnCount,
        meanwhile: readNext,
      });
    });
    arena.run(rankColumn, job, { tasks: columnCount, nanoseconds: 30 * cellCount });
  });
  return columns;
}
