// The Gram matrix of many rows in about half the time, with products of 32 bits and a measure of their error.
import { addRoughChunks, CHUNK_ROWS, RoughGramJob, RoughTally, TILE } from "../generated/linalg.js";
import type { Arena } from "../runtime/arena.js";
import { withArena } from "../runtime/lifetime.js";
import { type RowSource, streamRows } from "../runtime/streamRows.js";
import { Dense } from "./dense.js";
import { type Gram, type GramOptions, mirrorLowerTriangle } from "./gram.js";
import { unchecked } from "./lateChecks.js";
import { multiply, NANOSECONDS_PER_PRODUCT } from "./product.js";

const PANEL_LINES = 2 * TILE;
const TALLIES = 16;
const CELLS_PER_TASK = 8192;
const ORIGIN_SAMPLE = 32;

export interface RoughGram extends Gram {
  /**
   * The largest relative error that 32 bits made in a sum of squares, which is also taken in 64. It shows how
   * good the other products are. It is large or NaN after an overflow, an underflow, or a cell that is not finite.
   */
  readonly error: number;
}

/**
 * As `gram`, and with means and a diagonal as precise, but cells are not checked. Each of a few tasks
 * keeps a square of its own, so it suits up to some hundreds of columns.
 */
export function roughGram(
  rows: RowSource,
  { width, onRows }: Pick<GramOptions, "width" | "onRows">,
): RoughGram {
  const source = unchecked(rows);
  const origin = meanOfSample(source, width);
  return withArena((arena) => {
    const { job, tallies } = prepare(arena, origin);
    const blockRows = Math.min(rows.rowCount, TALLIES * job.rowsPerTask);
    streamRows(arena, source, { width, blockRows }, ({ cells, start, rowCount, readNext }) => {
      job.cells = cells;
      job.rowCount = rowCount;
      arena.run(addRoughChunks, job, {
        tasks: Math.ceil(rowCount / job.rowsPerTask),
        nanoseconds: rowCount * width * (1 + (width / 4) * NANOSECONDS_PER_PRODUCT),
        meanwhile: readNext,
      });
      onRows?.(start + rowCount);
    });
    return aboutMeans(sumOfTallies(arena, tallies, job.paddedWidth), origin, rows.rowCount);
  });
}

/** Measured from the first row, so that a constant column's mean is exact. */
function meanOfSample(rows: RowSource, width: number): Float64Array {
  const [first, cells, offsets] = [0, 1, 2].map(() => new Float64Array(width));
  rows.read(0, 1, first, 0);
  for (let place = 0; place < ORIGIN_SAMPLE; place++) {
    const row = Math.floor(((place + 0.5) / ORIGIN_SAMPLE) * rows.rowCount);
    rows.read(row, row + 1, cells, 0);
    for (let column = 0; column < width; column++) offsets[column] += cells[column] - first[column];
  }
  return first.map((value, column) => value + offsets[column] / ORIGIN_SAMPLE);
}

function prepare(arena: Arena, origin: Float64Array) {
  const width = origin.length;
  const paddedWidth = PANEL_LINES * Math.ceil(width / PANEL_LINES);
  // A tally is a row of sums, a row of squares, and the rows of the products.
  const tallyLength = (2 + paddedWidth) * paddedWidth;
  const cells = arena.allocate(Float64Array, TALLIES * tallyLength);
  const tallies = arena.records(RoughTally, TALLIES);
  for (let index = 0; index < TALLIES; index++) {
    const [sums, squares, products] = [0, 1, 2].map((row) =>
      cells.from(index * tallyLength + row * paddedWidth),
    );
    Object.assign(tallies.at(index), { sums, squares, products });
  }
  const paddedOrigin = arena.allocate(Float64Array, paddedWidth);
  paddedOrigin.view.set(origin);
  const scratchLength = TILE * PANEL_LINES + paddedWidth * CHUNK_ROWS;
  const job = arena.struct(RoughGramJob, {
    width,
    paddedWidth,
    origin: paddedOrigin,
    rowsPerTask: CHUNK_ROWS * Math.ceil(CELLS_PER_TASK / width / CHUNK_ROWS),
    tallies,
    scratch: arena.allocate(Float32Array, arena.threadCount * scratchLength, { cleared: false }),
    scratchLength,
  });
  return { job, tallies: new Dense(cells, TALLIES, tallyLength) };
}

/** The rows of a tally that is the sum of all. */
function sumOfTallies(arena: Arena, tallies: Dense, paddedWidth: number): Float64Array[] {
  const total = Dense.allocate(arena, 1, tallies.columnCount, { cleared: false });
  multiply(Dense.copy(arena, new Float64Array(TALLIES).fill(1), 1, TALLIES), tallies, total);
  const rows = new Dense(total.cells, 2 + paddedWidth, paddedWidth);
  return Array.from({ length: rows.rowCount }, (_, row) => rows.row(row));
}

/** Σ (x − mean)(x − mean)ᵀ = Σ (x − origin)(x − origin)ᵀ − n (mean − origin)(mean − origin)ᵀ. */
function aboutMeans(
  [sums, squares, ...triangle]: Float64Array[],
  origin: Float64Array,
  rowCount: number,
): RoughGram {
  const size = origin.length;
  const offsets = origin.map((_, column) => sums[column] / rowCount);
  const products = new Float64Array(size * size);
  // One rounding for each chunk, in case the errors that can be seen happen to cancel.
  let error = 2 ** -24 * Math.sqrt(CHUNK_ROWS / rowCount);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < row; column++) {
      products[row * size + column] = triangle[row][column] - sums[row] * offsets[column];
    }
    const diagonal = squares[row] - sums[row] * offsets[row];
    products[row * size + row] = diagonal;
    if (squares[row] !== 0) error = Math.max(error, Math.abs((triangle[row][row] - squares[row]) / diagonal));
  }
  mirrorLowerTriangle(products, size);
  const means = origin.map((value, column) => value + offsets[column]);
  return { size, products, totalWeight: rowCount, means, origin, offsets, error };
}
