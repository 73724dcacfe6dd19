import { type Arena, streamRows, withArena } from "@ml/core/authoring";
import { codeSetLength } from "../format/trees.js";
import { RankedColumns, RankJob, rankColumn, SORT_COUNTS, transposeRows } from "../generated/cart.js";
import type { TreeProblem } from "./problem.js";

const MANY_LEVELS = 32;
const MIN_LEVEL_ROWS = 5;

/**
 * Some division of many rare levels fits any target, so a column like a ticket number would win every
 * split and teach nothing. In such a column, the levels too rare to judge go with the missing values.
 */
function poolRareLevels(codes: Float64Array, levelCount: number, repeats: Float64Array | undefined): void {
  const counts = new Float64Array(levelCount);
  for (let row = 0; row < codes.length; row++)
    if (codes[row] >= 0) counts[codes[row]] += Math.max(1, Math.round(repeats?.[row] ?? 1));
  if (counts.filter((count) => count > 0).length <= MANY_LEVELS) return;
  for (let row = 0; row < codes.length; row++)
    if (counts[codes[row]] < MIN_LEVEL_ROWS) codes[row] = Number.NaN;
}

/** Each column's ranks in the arena, and with `keepsOrders` its rows in order. */
export function rankColumns(
  arena: Arena,
  { schema, rows, repeats }: TreeProblem,
  keepsOrders: boolean,
): RankedColumns {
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
      if (levels.length > MANY_LEVELS)
        poolRareLevels(values.from(column * rowCount, rowCount).view, levels.length, repeats);
    }
    arena.run(rankColumn, job, { tasks: columnCount, nanoseconds: 30 * cellCount });
  });
  return columns;
}
