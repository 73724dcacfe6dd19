// out += factor · left · right, for one slab of the dimension that is summed over.
import { Span } from "../span";
import { addTile, packPanel, STRIPE, TILE } from "./tile";

/** Two panels of this depth fill half of the first-level cache. */
export const SLAB_DEPTH: i32 = 256;
/** A task computes a block of the product of this size. */
export const BLOCK_ROWS: i32 = STRIPE;
export const BLOCK_COLUMNS: i32 = 512;

@unmanaged
class PackJob {
  right: Span<f64>;
  rowStride: i32;
  columnStride: i32;
  depth: i32;
  columnCount: i32;
  panels: Span<f64>;
}

/** A task packs one stripe of the right operand's columns. */
export function packRightPanels(job: PackJob, task: i32): void {
  const end = min(job.columnCount, (task + 1) * STRIPE);
  for (let column = task * STRIPE; column < end; column += TILE) {
    packColumns(job, column, job.panels.from(column * job.depth));
  }
}

function packColumns(job: PackJob, first: i32, panel: Span<f64>): void {
  const source = job.right.from(first * job.columnStride);
  packPanel(source, job.columnCount - first, job.columnStride, job.depth, job.rowStride, 1, panel);
}

@unmanaged
class ProductJob {
  left: Span<f64>;
  rowStride: i32;
  depthStride: i32;
  rightPanels: Span<f64>;
  /** If not null, each task packs the right operand's panels as it needs them. */
  unpacked: PackJob;
  out: Span<f64>;
  outStride: i32;
  rowCount: i32;
  columnCount: i32;
  depth: i32;
  factor: f64;
  /** Whether `out` is cleared first. */
  overwrites: bool;
  /** Whether the tiles above the diagonal are skipped. */
  lowerOnly: bool;
  /** For each thread, one tile, one panel of the right operand and a stripe of the left. */
  scratch: Span<f64>;
  scratchLength: i32;
}

export function multiplyBlock(job: ProductJob, task: i32, thread: i32): void {
  const depth = job.depth;
  const blocksDown = (job.rowCount + BLOCK_ROWS - 1) / BLOCK_ROWS;
  const top = (task % blocksDown) * BLOCK_ROWS;
  const first = (task / blocksDown) * BLOCK_COLUMNS;
  const height = min(BLOCK_ROWS, job.rowCount - top);
  const end = min(first + BLOCK_COLUMNS, job.lowerOnly ? top + height : job.columnCount);
  if (end <= first) return;

  const edge = job.scratch.from(thread * job.scratchLength);
  const ownPanel = edge.from(TILE * TILE);
  const stripe = ownPanel.from(TILE * depth);
  const packsOwn = changetype<usize>(job.unpacked) !== 0;
  const out = job.out.from(top * job.outStride);
  for (let row = 0; row < height; row += TILE) {
    const source = job.left.from((top + row) * job.rowStride);
    packPanel(
      source,
      height - row,
      job.rowStride,
      depth,
      job.depthStride,
      job.factor,
      stripe.from(row * depth),
    );
  }
  if (job.overwrites) clearBlock(out.from(first), job.outStride, height, end - first);

  for (let column = first; column < end; column += TILE) {
    if (packsOwn) packColumns(job.unpacked, column, ownPanel);
    const right = packsOwn ? ownPanel : job.rightPanels.from(column * depth);
    for (let row = 0; row < height; row += TILE) {
      const corner = out.from(row * job.outStride + column);
      if (row + TILE <= height && column + TILE <= end) {
        addTile(stripe.from(row * depth), right, depth, corner, job.outStride);
      } else {
        for (let cell = 0; cell < TILE * TILE; cell += 2) edge.setVector(cell, f64x2.splat(0));
        addTile(stripe.from(row * depth), right, depth, edge, TILE);
        addPartOfTile(edge, min(TILE, height - row), min(TILE, end - column), corner, job.outStride);
      }
    }
  }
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
    for (let column = 0; column < width; column++) out[row * stride + column] += tile[row * TILE + column];
  }
}
