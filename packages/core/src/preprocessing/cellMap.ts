import { Matrix } from "../data/matrix.js";
import type { RowReader } from "../data/rowReader.js";
import type { Schema } from "../data/schema.js";
import { CellMapJob, mapCells } from "../generated/cellMap.js";
import { type Arena, ONE_TASK, UNCLEARED } from "../runtime/arena.js";
import { withArena } from "../runtime/lifetime.js";

/** A cell x becomes (x - origin) / unit × factor + base, held between `low` and `high`; a missing one becomes `fill`. */
export type CellRule = Partial<Record<keyof typeof UNCHANGED, number>>;

/** Adding -0 changes no number, not even -0. */
const UNCHANGED = { origin: 0, unit: 1, factor: 1, base: -0, low: -Infinity, high: Infinity, fill: NaN };

/** The kernel goes down the columns of a block, so the block must stay in the cache. */
const CELLS_PER_BLOCK = 1 << 12;
const LEAST_BLOCK_ROWS = 8;

function upload(arena: Arena, rules: readonly CellRule[]): CellMapJob {
  const list = (part: keyof CellRule) =>
    arena.copy(
      Float64Array,
      rules.map((rule) => rule[part] ?? UNCHANGED[part]),
    );
  return arena.struct(CellMapJob, {
    width: rules.length,
    origins: list("origin"),
    units: list("unit"),
    factors: list("factor"),
    bases: list("base"),
    lows: list("low"),
    highs: list("high"),
    fills: list("fill"),
  });
}

/** A copy of the rows, with each cell changed by its column's rule. */
export function applyCellRules(rules: readonly CellRule[], rows: RowReader, outputSchema: Schema): Matrix {
  const { rowCount } = rows;
  const width = rules.length;
  const result = Matrix.zeros(rowCount, width, outputSchema);
  const blockRows = Math.min(rowCount, Math.max(LEAST_BLOCK_ROWS, Math.floor(CELLS_PER_BLOCK / width)));
  withArena((arena) => {
    const job = arena.resident(rules, upload);
    const cells = arena.allocate(Float64Array, blockRows * width, UNCLEARED);
    for (let start = 0; start < rowCount; start += blockRows) {
      const end = Math.min(rowCount, start + blockRows);
      rows.readUnchecked(start, end, cells.view, 0);
      job.cells = cells;
      job.rowCount = end - start;
      job.hadInfinity = 0;
      arena.run(mapCells, job, ONE_TASK);
      // This throws, and names the cell.
      if (job.hadInfinity) rows.read(start, end, cells.view, 0);
      result.data.set(
        end - start < blockRows ? cells.view.subarray(0, (end - start) * width) : cells.view,
        start * width,
      );
    }
  });
  return result;
}
