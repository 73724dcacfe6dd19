import { type Arena, streamRows, withArena } from "@ml/core/authoring";
import { codeSetLength } from "../format/trees.js";
import { RankedColumns, RankJob, rankColumn, SORT_COUNTS, transposeRows } from "../generated/cart.js";
import { MANY_LEVELS, type Treatment, treatLevels } from "./manyLevels.js";
import type { TreeProblem } from "./problem.js";

/** Each column's ranks in the arena, and with `keepsOrders` its rows in order. */
export function rankColumns(
  arena: Arena,
  problem: TreeProblem,
  keepsOrders: boolean,
): { columns: RankedColumns; treatments: Treatment[] } {
  const { schema, rows } = problem;
  const { rowCount } = rows;
  const columnCount = schema.columns.length;
  const cellCount = rowCount * columnCount;
  const unwritten = { cleared: false };
  const values = arena.allocate(Float64Array, cellCount, unwritten);
  const setLengths = arena.copy(
    Int32Array,
    schema.columns.map((info) => (info.type === "category" ? codeSetLength(info) : 0)),
  );
  const columns = arena.struct(RankedColumns, {
    rowCount,
    columnCount,
    setLengths,
    values,
    ranks: arena.allocate(Int32Array, cellCount, unwritten),
    ...(keepsOrders && { orders: arena.allocate(Int32Array, cellCount, unwritten) }),
  });
  const treatments = schema.columns.map((): Treatment => "divided");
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
    for (const [column, { levels }] of schema.columns.entries()) {
      const codes = values.from(column * rowCount, rowCount);
      if (levels.length > MANY_LEVELS) treatments[column] = treatLevels(codes.view, levels.length, problem);
      if (treatments[column] === "ordered") setLengths.view[column] = 0;
    }
    arena.run(rankColumn, job, { tasks: columnCount, nanoseconds: 30 * cellCount });
  });
  return { columns, treatments };
}
