// out += factor · left · right. The dimension that is summed over is taken a slab at a time.
import { Span } from "../span";
import { Vector } from "../vectorMath";
import { addTile, emptyTile, lineOf, packPanel, STRIPE, TILE } from "./tile";

/** Two panels of this depth fill half of the first-level cache. */
export const SLAB_DEPTH: i32 = 256;
/** A task computes a block of the product with this many rows. */
export const BLOCK_ROWS: i32 = STRIPE;
/** With few rows, the right operand is taken in pieces of TILE columns and this depth, or of TILE steps and this length. */
const PIECE_DEPTH: i32 = 64;
const RUN_LENGTH: i32 = 128;

/** Rows of the left operand, or columns of the right. */
@unmanaged
class Lines {
  cells: Span<f64>;
  count: i32;
  lineStride: i32;
  depthStride: i32;

  /** Packs TILE lines from `first` on, for the slab from `start` on. */
  @inline pack(first: i32, start: i32, depth: i32, factor: f64, panel: Span<f64>): void {
    const source = this.cells.from(first * this.lineStride + start * this.depthStride);
    packPanel<f64>(source, this.count - first, this.lineStride, depth, this.depthStride, factor, panel);
  }
}

@unmanaged
class ProductJob {
  left: Lines;
  right: Lines;
  out: Span<f64>;
  outStride: i32;
  factor: f64;
  /** The part of the summed dimension that this call takes. */
  start: i32;
  end: i32;
  /** The panels of that part which all tasks read: the left operand's if it has few rows, and else the right's. */
  sharedPanels: Span<f64>;
  hasFewRows: bool;
  /** The columns of a task's block: a multiple of TILE. */
  blockColumns: i32;
  /** Whether `out` is cleared before the first slab. */
  overwrites: bool;
  /** Whether the tiles above the diagonal are skipped. */
  lowerOnly: bool;
  /** For each thread, one tile and one stripe. */
  scratch: Span<f64>;
  scratchLength: i32;

  /** Adds to the tile of `out` at a row and a column, or to as much of it as exists. */
  @inline addAt(row: i32, column: i32, left: Span<f64>, right: Span<f64>, depth: i32, tile: Span<f64>): void {
    const corner = this.out.from(row * this.outStride + column);
    const height = min(TILE, this.left.count - row);
    const width = min(TILE, this.right.count - column);
    if (height === TILE && width === TILE) {
      addTile<f64>(left, right, depth, corner, this.outStride);
    } else {
      addTile<f64>(left, right, depth, emptyTile<f64>(tile), TILE);
      addPartOfTile(tile, height, width, corner, this.outStride);
    }
  }
}

/** A task packs one stripe of the right operand, or one panel of the left. */
export function packSharedPanels(job: ProductJob, task: i32): void {
  const depth = job.end - job.start;
  if (job.hasFewRows) {
    job.left.pack(task * TILE, job.start, depth, job.factor, job.sharedPanels.from(task * TILE * depth));
    return;
  }
  const end = min(job.right.count, (task + 1) * STRIPE);
  for (let column = task * STRIPE; column < end; column += TILE) {
    job.right.pack(column, job.start, depth, 1, job.sharedPanels.from(column * depth));
  }
}

/** A task adds one slab to one block. */
export function multiplyBlock(job: ProductJob, task: i32, thread: i32): void {
  const blocksDown = (job.left.count + BLOCK_ROWS - 1) / BLOCK_ROWS;
  const top = (task % blocksDown) * BLOCK_ROWS;
  const first = (task / blocksDown) * job.blockColumns;
  const height = min(BLOCK_ROWS, job.left.count - top);
  const end = min(first + job.blockColumns, job.lowerOnly ? top + height : job.right.count);
  if (end <= first) return;
  if (job.overwrites && job.start === 0) {
    clearBlock(job.out.from(top * job.outStride + first), job.outStride, height, end - first);
  }
  const depth = job.end - job.start;
  const tile = job.scratch.from(thread * job.scratchLength);
  const stripe = tile.from(TILE * TILE);
  for (let row = 0; row < height; row += TILE)
    job.left.pack(top + row, job.start, depth, job.factor, stripe.from(row * depth));
  for (let column = first; column < end; column += TILE) {
    const right = job.sharedPanels.from(column * depth);
    for (let row = 0; row < height; row += TILE)
      job.addAt(top + row, column, stripe.from(row * depth), right, depth, tile);
  }
}

/**
 * With few rows, reading the right operand is much of the work. A task takes its block in small pieces and in
 * the order in which they lie, so that the processor fetches the next pieces while it multiplies the last.
 */
export function multiplyFewRows(job: ProductJob, task: i32, thread: i32): void {
  const first = task * job.blockColumns;
  const end = min(first + job.blockColumns, job.right.count);
  const scratch = job.scratch.from(thread * job.scratchLength);
  if (job.overwrites && job.start === 0)
    clearBlock(job.out.from(first), job.outStride, job.left.count, end - first);
  // Where the right operand lies row by row, its whole tiles need no packing.
  const tilesEnd = job.right.lineStride === 1 ? end - ((end - first) % TILE) : first;
  const stepsEnd = job.end - ((job.end - job.start) % TILE);
  for (let step = job.start; step < stepsEnd; step += TILE) {
    for (let column = first; column < tilesEnd; column += RUN_LENGTH) {
      for (let row = 0; row < job.left.count; row += 2)
        addCombinations(job, row, step, column, min(RUN_LENGTH, tilesEnd - column));
    }
  }
  for (let column = first; column < end; column += TILE) {
    for (let start = column < tilesEnd ? stepsEnd : job.start; start < job.end; start += PIECE_DEPTH)
      addPiece(job, column, start, min(PIECE_DEPTH, job.end - start), scratch);
  }
}

/** Adds to a run of two rows of `out` their combinations of four rows of the right operand. A last, odd row stands for both. */
function addCombinations(job: ProductJob, row: i32, step: i32, column: i32, length: i32): void {
  const factors = lineOf<f64>(job.sharedPanels, row, job.end - job.start).from(TILE * (step - job.start));
  const upperA = f64x2.splat(factors[0]);
  const upperB = f64x2.splat(factors[TILE]);
  const upperC = f64x2.splat(factors[2 * TILE]);
  const upperD = f64x2.splat(factors[3 * TILE]);
  const lowerA = f64x2.splat(factors[1]);
  const lowerB = f64x2.splat(factors[TILE + 1]);
  const lowerC = f64x2.splat(factors[2 * TILE + 1]);
  const lowerD = f64x2.splat(factors[3 * TILE + 1]);
  const stride = job.right.depthStride;
  const toLower = row + 1 < job.left.count ? job.outStride : 0;
  let cells = job.right.cells.from(step * stride + column);
  let out = job.out.from(row * job.outStride + column);
  const end = out.from(length);
  do {
    const a = cells.vector(0);
    const b = cells.vector(stride);
    const c = cells.vector(2 * stride);
    const d = cells.vector(3 * stride);
    const upper = f64x2.add(
      Vector.line(f64x2.mul(upperA, a), upperB, b),
      Vector.line(f64x2.mul(upperC, c), upperD, d),
    );
    const lower = f64x2.add(
      Vector.line(f64x2.mul(lowerA, a), lowerB, b),
      Vector.line(f64x2.mul(lowerC, c), lowerD, d),
    );
    const lowerSum = f64x2.add(out.vector(toLower), lower);
    out.setVector(0, f64x2.add(out.vector(0), upper));
    out.setVector(toLower, lowerSum);
    cells = cells.from(2);
    out = out.from(2);
  } while (out !== end);
}

function addPiece(job: ProductJob, column: i32, start: i32, depth: i32, tile: Span<f64>): void {
  const right = tile.from(TILE * TILE);
  const left = job.sharedPanels.from(TILE * (start - job.start));
  job.right.pack(column, start, depth, 1, right);
  for (let row = 0; row < job.left.count; row += TILE)
    job.addAt(row, column, left.from(row * (job.end - job.start)), right, depth, tile);
}

/** `memory.fill` is slow on shared memory, and slower still for short runs. */
function clearBlock(out: Span<f64>, stride: i32, height: i32, width: i32): void {
  for (let row = 0; row < height; row++) {
    const cells = out.from(row * stride);
    for (let column = 0; column + 1 < width; column += 2) cells.setVector(column, f64x2.splat(0));
    cells[width - 1] = 0;
  }
}

function addPartOfTile(tile: Span<f64>, height: i32, width: i32, out: Span<f64>, stride: i32): void {
  for (let row = 0; row < height; row++) {
    const from = tile.from(row * TILE);
    const to = out.from(row * stride);
    for (let column = 0; column < width; column++) to[column] += from[column];
  }
}
