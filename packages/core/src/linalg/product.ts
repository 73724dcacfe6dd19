// Dense products. The order in which a cell is summed depends on the operands' shapes, and not on the threads.

import {
  BLOCK_ROWS,
  Lines,
  multiplyBlock,
  multiplyFewRows,
  ProductJob,
  packSharedPanels,
  SLAB_DEPTH,
  STRIPE,
  TILE,
} from "../generated/linalg.js";
import { roundUp } from "../math/indexes.js";
import { type Arena, UNCLEARED } from "../runtime/arena.js";
import { withArena } from "../runtime/lifetime.js";
import { Dense } from "./dense.js";

/** The rough cost of one multiplication and addition in a tile. */
export const NANOSECONDS_PER_PRODUCT = 0.1;

const TASKS_PER_THREAD = 4;
const MOST_BLOCK_COLUMNS = 512;
const MOST_COLUMNS_OF_FEW_ROWS = 2048;
/** A slab of so many columns of the right operand takes 4 MB. */
const MOST_PACKED_COLUMNS = 2048;
/** So many cells of a left operand with few rows stay in the second-level cache. */
const FEW_ROWS_CELLS = 2 ** 15;

/** Rounds a count up to a whole number of tiles. */
export function padToTiles(count: number): number {
  return roundUp(count, TILE);
}

/** How a product is scaled and stored. */
export interface ProductOptions {
  /** Multiplies the product. */
  readonly factor?: number;
  /** Adds the product to `out`, instead of replacing it. */
  readonly accumulate?: boolean;
  /** For a symmetric product: computes the lower triangle, and leaves the upper one unspecified. */
  readonly lowerOnly?: boolean;
}

/** out = left · right. The operands may have any strides; `out` has adjacent columns, and overlaps neither. */
export function multiply(left: Dense, right: Dense, out: Dense, options: ProductOptions = {}): void {
  requireConformable(left, right, out);
  const step = out.rowCount > BLOCK_ROWS && !options.lowerOnly ? MOST_PACKED_COLUMNS : out.columnCount;
  for (let first = 0; first < out.columnCount; first += step) {
    const end = Math.min(out.columnCount, first + step);
    multiplyBySlabs(left, right.columns(first, end), out.columns(first, end), options);
  }
}

function multiplyBySlabs(left: Dense, right: Dense, out: Dense, options: ProductOptions): void {
  const { rowCount, columnCount } = out;
  const inner = left.columnCount;
  withArena((arena) => {
    const job = describeProduct(arena, left, right, out, options);
    const tasks = Math.ceil(rowCount / BLOCK_ROWS) * Math.ceil(columnCount / job.blockColumns);
    const { hasFewRows } = job;
    const sharedLines = padToTiles(hasFewRows ? rowCount : columnCount);
    const step = Math.min(inner, hasFewRows ? Math.floor(FEW_ROWS_CELLS / sharedLines) : SLAB_DEPTH);
    job.sharedPanels = arena.allocate(Float64Array, step * sharedLines, UNCLEARED);

    for (let start = 0; start < inner; start += step) {
      const depth = Math.min(step, inner - start);
      job.start = start;
      job.end = start + depth;
      arena.run(packSharedPanels, job, {
        tasks: Math.ceil(sharedLines / (hasFewRows ? TILE : STRIPE)),
        nanoseconds: depth * sharedLines,
      });
      const nanoseconds = depth * (rowCount + columnCount * (1 + rowCount * NANOSECONDS_PER_PRODUCT));
      arena.run(hasFewRows ? multiplyFewRows : multiplyBlock, job, { tasks, nanoseconds });
    }
  });
}

function linesOf(arena: Arena, { cells, rowCount, rowStride, columnStride }: Dense): Lines {
  return arena.struct(Lines, { cells, count: rowCount, lineStride: rowStride, depthStride: columnStride });
}

function describeProduct(
  arena: Arena,
  left: Dense,
  right: Dense,
  out: Dense,
  options: ProductOptions,
): ProductJob {
  const scratchLength = TILE * TILE + BLOCK_ROWS * Math.min(SLAB_DEPTH, left.columnCount);
  return arena.struct(ProductJob, {
    left: linesOf(arena, left),
    right: linesOf(arena, right.transposed),
    out: out.cells,
    outStride: out.rowStride,
    factor: options.factor ?? 1,
    hasFewRows: left.rowCount <= BLOCK_ROWS,
    blockColumns: blockColumnsFor(out, arena.threadCount),
    overwrites: !options.accumulate,
    lowerOnly: options.lowerOnly ?? false,
    scratch: arena.allocate(Float64Array, arena.threadCount * scratchLength, UNCLEARED),
    scratchLength,
  });
}

/** Narrow enough to give each thread a few blocks. No result depends on it. */
function blockColumnsFor({ rowCount, columnCount }: Dense, threadCount: number): number {
  const blocksAcross = Math.ceil((TASKS_PER_THREAD * threadCount) / Math.ceil(rowCount / BLOCK_ROWS));
  return Math.min(
    rowCount > BLOCK_ROWS ? MOST_BLOCK_COLUMNS : MOST_COLUMNS_OF_FEW_ROWS,
    roundUp(columnCount / blocksAcross, TILE),
  );
}

function requireConformable(left: Dense, right: Dense, out: Dense): void {
  const fits =
    left.columnCount === right.rowCount &&
    left.rowCount === out.rowCount &&
    right.columnCount === out.columnCount;
  if (fits && left.columnCount > 0 && out.columnStride === 1) return;
  const [a, b, c] = [left, right, out].map(({ rowCount, columnCount }) => `${rowCount} × ${columnCount}`);
  throw new RangeError(`Cannot multiply ${a} by ${b} into ${c} with a column stride of ${out.columnStride}.`);
}

/** The lower triangle of A Aᵀ, outside the arena. */
export function rowProducts(matrix: Dense): Float64Array {
  return withArena((arena) => {
    const products = Dense.allocate(arena, matrix.rowCount, matrix.rowCount, UNCLEARED);
    multiply(matrix, matrix.transposed, products, { lowerOnly: true });
    return products.cells.view.slice();
  });
}
