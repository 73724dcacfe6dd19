import type { Arena } from "./arena.js";
import type { Span } from "./heap.js";

/** Small enough to stay in cache between one thread's writing and another's reading. */
const CELLS_PER_BLOCK = 1 << 16;
const MIN_BLOCK_ROWS = 256;

/** Rows of numbers that can be copied out a block at a time. */
export interface RowSource {
  readonly rowCount: number;
  read(start: number, end: number, into: Float64Array, offset: number): void;
  /** A faster `read` that may let NaN and infinity through. Whoever meets one in a result must `read` again, which names it. */
  readUnchecked?(start: number, end: number, into: Float64Array, offset: number): void;
}

export interface RowBlock {
  readonly cells: Span<Float64Array>;
  readonly start: number;
  readonly rowCount: number;
  /** Reads the next block. Pass it to `arena.run` as `meanwhile`, so that reading overlaps the kernel. */
  readonly readNext: () => void;
}

/** How many rows of this width `streamRows` passes at a time. */
export function rowsPerBlock(width: number): number {
  return MIN_BLOCK_ROWS * Math.max(1, Math.floor(CELLS_PER_BLOCK / width / MIN_BLOCK_ROWS));
}

/** Passes rows through two small buffers in the arena, so that X is never copied whole. */
export function streamRows(
  arena: Arena,
  source: RowSource,
  {
    width,
    blockRows = Math.min(source.rowCount, rowsPerBlock(width)),
  }: { width: number; blockRows?: number },
  use: (block: RowBlock) => void,
): void {
  const { rowCount } = source;
  // Kernels may read past the last row, and must find finite numbers there.
  const buffer = (firstRows: number) =>
    arena.allocate(Float64Array, blockRows * width, { clearedFrom: firstRows * width });
  let cells = buffer(blockRows);
  let next = rowCount > blockRows ? buffer(Math.min(blockRows, rowCount - blockRows)) : cells;
  source.read(0, blockRows, cells.view, 0);
  for (let start = 0; start < rowCount; start += blockRows) {
    const end = Math.min(rowCount, start + blockRows);
    const readNext = () => source.read(end, Math.min(rowCount, end + blockRows), next.view, 0);
    use({ cells, start, rowCount: end - start, readNext });
    [cells, next] = [next, cells];
  }
}

/** Some of a source's rows, in ascending order. */
export function selectRows(source: RowSource, width: number, rows: Int32Array): RowSource {
  if (rows.length === source.rowCount) return source;
  return {
    rowCount: rows.length,
    read(start, end, into, offset) {
      for (let first = start, last = start; first < end; first = last) {
        do last++;
        while (last < end && rows[last] === rows[last - 1] + 1);
        source.read(rows[first], rows[last - 1] + 1, into, offset + (first - start) * width);
      }
    },
  };
}
