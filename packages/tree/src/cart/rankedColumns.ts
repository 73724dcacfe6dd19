import { type Arena, streamRows, withArena } from "@ml/core/authoring";
import { codeSetLength } from "../format/trees.js";
import { RankedColumns, RankJob, rankColumn, SORT_COUNTS, transposeRows } from "../generated/cart.js";
import { MIN_LEVEL_ROWS, weighLevels } from "../rareLevels.js";
import type { TreeProblem } from "./problem.js";

const MANY_LEVELS = 32;

/** In a column of many levels, makes the rare ones missing. Gives whether there were any. */
function poolRareLevels(codes: Float64Array, levelCount: number, { targets, classes }: TreeProblem): boolean {
  const { counts, rareLevelsAgree } = weighLevels(
    levelCount,
    (row) => codes[row],
    targets,
    classes !== undefined,
  );
  if (rareLevelsAgree || counts.filter((count) => count > 0).length <= MANY_LEVELS) return false;
  for (let row = 0; row < codes.length; row++)
    if (counts[codes[row]] < MIN_LEVEL_ROWS) codes[row] = Number.NaN;
  return counts.some((count) => count > 0 && count < MIN_LEVEL_ROWS);
}

/** Each column's ranks in the arena, and with `keepsOrders` its rows in order. `onPooled` hears of columns that lost rare levels. */
export function rankColumns(
  arena: Arena,
  problem: TreeProblem,
  keepsOrders: boolean,
  onPooled: (column: number) => void,
): RankedColumns {
  const { schema, rows } = problem;
  const { rowCount } = rows;
  const columnCount = schema.columns.length;
  const cellCount = rowCount * columnCount;
  const unwritten = { cleared: false };
  const values = arena.allocate(Float64Array, cellCount, unwritten);
  const columns = arena.struct(RankedColumns, {
    rowCount,
    columnCount,
    setLengths: arena.copy(
      Int32Array,
      schema.columns.map((info) => (info.type === "category" ? codeSetLength(info) : 0)),
    ),
    values,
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
    for (const [column, { levels }] of schema.columns.entries()) {
      const codes = values.from(column * rowCount, rowCount);
      if (levels.length > MANY_LEVELS && poolRareLevels(codes.view, levels.length, problem)) onPooled(column);
    }
    arena.run(rankColumn, job, { tasks: columnCount, nanoseconds: 30 * cellCount });
  });
  return columns;
}
