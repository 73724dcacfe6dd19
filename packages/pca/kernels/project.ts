// Centred rows times a matrix. Centring is part of packing the rows, so they are read only once.
import { addTile, emptyTile, multiplyLine, Panel, TILE } from "@ml/core/kernels/linalg/tile";
import { Span } from "@ml/core/kernels/span";

export { TILE };

@unmanaged
class ProjectJob {
  cells: Span<f64>;
  rowCount: i32;
  width: i32;
  origin: Span<f64>;
  offsets: Span<f64>;
  /** The weights of TILE outputs at a time, interleaved. */
  panels: Span<f64>;
  outputCount: i32;
  /** rowCount × outputCount. */
  images: Span<f64>;
  /** A task that meets an image which is not finite clears it. */
  areFinite: bool;
  /** A multiple of TILE. */
  rowsPerTask: i32;
  /** For a single row: a multiple of two tiles. */
  outputsPerTask: i32;
  /** For each thread, one tile and one panel. */
  scratch: Span<f64>;
  scratchLength: i32;
}

export function projectRows(job: ProjectJob, task: i32, thread: i32): void {
  const width = job.width;
  const outputCount = job.outputCount;
  const tile = job.scratch.from(thread * job.scratchLength);
  const panel = tile.from(TILE * TILE);
  const end = min(job.rowCount, (task + 1) * job.rowsPerTask);
  for (let top = task * job.rowsPerTask; top < end; top += TILE) {
    const height = min(TILE, end - top);
    packCentered(job, job.cells.from(top * width), height, panel);
    for (let first = 0; first < outputCount; first += TILE) {
      addTile(panel, job.panels.from(first * width), width, emptyTile<f64>(tile), TILE);
      copyTile(
        tile,
        height,
        min(TILE, outputCount - first),
        job.images.from(top * outputCount + first),
        outputCount,
      );
    }
  }
  const start = task * job.rowsPerTask;
  checkImages(job, start * outputCount, end * outputCount);
}

/** The images have room for two more tiles. */
export function projectOneRow(job: ProjectJob, task: i32, thread: i32): void {
  const width = job.width;
  const centered = job.scratch.from(thread * job.scratchLength);
  const start = task * job.outputsPerTask;
  const end = min(job.outputCount, start + job.outputsPerTask);
  centerRow(job, centered);
  for (let first = start; first < end; first += 2 * TILE) {
    const second = first + TILE < end ? first + TILE : first;
    multiplyLine<f64>(
      centered,
      1,
      job.panels.from(first * width),
      job.panels.from(second * width),
      width,
      job.images.from(first),
    );
  }
  checkImages(job, start, end);
}

/** An odd width centres one column too many. */
function centerRow(job: ProjectJob, centered: Span<f64>): void {
  const cells = job.cells;
  const origins = job.origin;
  const offsets = job.offsets;
  const width = job.width;
  let column = 0;
  do {
    const gaps = f64x2.sub(cells.vector(column), origins.vector(column));
    centered.setVector(column, f64x2.sub(gaps, offsets.vector(column)));
    column += 2;
  } while (column < width);
}

/** Only a finite number gives 0 when taken from itself. */
function checkImages(job: ProjectJob, start: i32, end: i32): void {
  const images = job.images;
  let marks = f64x2.splat(images[end - 1] - images[end - 1]);
  for (let place = start; place + 1 < end; place += 2)
    marks = v128.or(marks, f64x2.sub(images.vector(place), images.vector(place)));
  if (v128.any_true(marks)) job.areFinite = false;
}

/** Interleaves TILE rows, repeating the last if there are fewer. An odd width packs one column too many. */
function packCentered(job: ProjectJob, first: Span<f64>, height: i32, panel: Span<f64>): void {
  const width = job.width;
  const origins = job.origin;
  const offsets = job.offsets;
  const second = first.from(min(1, height - 1) * width);
  const third = first.from(min(2, height - 1) * width);
  const fourth = first.from((height - 1) * width);
  let column = 0;
  do {
    const origin = origins.vector(column);
    const offset = offsets.vector(column);
    const a = f64x2.sub(f64x2.sub(first.vector(column), origin), offset);
    const b = f64x2.sub(f64x2.sub(second.vector(column), origin), offset);
    const c = f64x2.sub(f64x2.sub(third.vector(column), origin), offset);
    const d = f64x2.sub(f64x2.sub(fourth.vector(column), origin), offset);
    Panel.interleave<f64>(a, b, c, d, panel);
    panel = panel.from(2 * TILE);
    column += 2;
  } while (column < width);
}

function copyTile(tile: Span<f64>, height: i32, width: i32, out: Span<f64>, stride: i32): void {
  for (let row = 0; row < height; row++) {
    const from = tile.from(row * TILE);
    const to = out.from(row * stride);
    if (width === TILE) {
      to.setVector(0, from.vector(0));
      to.setVector(2, from.vector(2));
    } else {
      for (let column = 0; column < width; column++) to[column] = from[column];
    }
  }
}
