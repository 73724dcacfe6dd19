// The sums of the distances between two blocks of rows, for each row of either. Each pair is measured once.

import { TILE } from "../linalg/tile";
import { Records, Span } from "../span";
import { blockSums, EUCLIDEAN } from "./distances";
import { multiplyPanel, packRows, sumsFromProducts } from "./productSums";

export const SUM_BLOCK_ROWS: i32 = 128;

/** One thread's room for a strip. */
@unmanaged
export class Desk {
  /** For each of its rows: the sum of terms to one other, and the total of its distances. */
  sums: Span<f64>;
  totals: Span<f64>;
  /** Its rows packed, and their products with the rows of one panel. */
  stripPanels: Span<f64>;
  products: Span<f64>;
}

@unmanaged
export class DistanceSumsJob {
  metric: i32;
  width: i32;
  /** Block b has the rows from `starts[b]` up to `starts[b + 1]`. */
  starts: Span<i32>;
  /** Row by row. */
  points: Span<f64>;
  /** The same rows, each block in strips of `stripRows` that are stored column by column. */
  strips: Span<f64>;
  stripRows: i32;
  usesProducts: bool;
  /** Each row's squared length. */
  squares: Span<f64>;
  blockCount: i32;
  taskCount: i32;

  /** The block that is compared with itself and with each later one. */
  block: i32;
  ownPanels: Span<f64>;
  /** Receives, for itself and each later block in turn, the sum for each of its rows. */
  ownSums: Span<f64>;
  /** Each row of a later block has its sum added to its place here. */
  laterSums: Span<f64>;
  desks: Records<Desk>;
}

/**
 * Turns sums of terms into distances (doubled, for cosine), adds each to its place in `totals`, and
 * gives their own total.
 */
function addDistances(metric: i32, sums: Span<f64>, count: i32, totals: Span<f64>): f64 {
  if (count & 1) sums[count] = 0;
  let total = f64x2.splat(0);
  for (let place = 0; place < count; place += 2) {
    let distances = sums.vector(place);
    if (metric === EUCLIDEAN) distances = f64x2.sqrt(distances);
    totals.setVector(place, f64x2.add(totals.vector(place), distances));
    total = f64x2.add(total, distances);
  }
  return f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1);
}

/** Lays one block out in strips, and measures its rows. */
export function cutStrips(job: DistanceSumsJob, block: i32): void {
  const width = job.width;
  const end = job.starts[block + 1];
  for (let start = job.starts[block]; start < end; start += job.stripRows) {
    const count = min(job.stripRows, end - start);
    const points = job.points.from(start * width);
    const strip = job.strips.from(start * width);
    for (let row = 0; row < count; row++) {
      let square: f64 = 0;
      for (let column = 0; column < width; column++) {
        const cell = points[row * width + column];
        strip[column * count + row] = cell;
        square += cell * cell;
      }
      job.squares[start + row] = square;
    }
  }
}

/** A strip stays in the fastest cache while all the rows of the job's block pass over it. */
function compareWithStrip(
  job: DistanceSumsJob,
  start: i32,
  count: i32,
  ownSums: Span<f64>,
  desk: Desk,
): void {
  const width = job.width;
  const ownStart = job.starts[job.block];
  const ownEnd = job.starts[job.block + 1];
  const strip = job.strips.from(start * width);
  // Once products have lost precision on a strip, they would most likely do so again.
  let byProducts = job.usesProducts;
  if (byProducts) packRows(job.points.from(start * width), count, width, desk.stripPanels);
  desk.totals.clear(count);
  for (let row = ownStart; row < ownEnd; row++) {
    if (byProducts) {
      const lane = (row - ownStart) % TILE;
      const panel = job.ownPanels.from((row - ownStart) * width);
      if (lane === 0) multiplyPanel(panel, desk.stripPanels, count, width, desk.products, job.stripRows);
      const products = desk.products.from(lane * job.stripRows);
      byProducts = sumsFromProducts(products, job.squares[row], job.squares.from(start), count, desk.sums);
    }
    if (!byProducts) blockSums(job.metric, job.points.from(row * width), strip, count, width, desk.sums);
    ownSums[row - ownStart] += addDistances(job.metric, desk.sums, count, desk.totals);
  }
  if (start < ownEnd) return;
  for (let place = 0; place < count; place++) job.laterSums[start + place] += desk.totals[place];
}

/** Where products are used, it comes before `sumDistances`. */
export function packOwnBlock(job: DistanceSumsJob): void {
  const start = job.starts[job.block];
  packRows(job.points.from(start * job.width), job.starts[job.block + 1] - start, job.width, job.ownPanels);
}

export function sumDistances(job: DistanceSumsJob, task: i32, thread: i32): void {
  const ownCount = job.starts[job.block + 1] - job.starts[job.block];
  for (let other = job.block + task; other < job.blockCount; other += job.taskCount) {
    const ownSums = job.ownSums.from((other - job.block) * ownCount);
    const end = job.starts[other + 1];
    ownSums.clear(ownCount);
    for (let start = job.starts[other]; start < end; start += job.stripRows) {
      compareWithStrip(job, start, min(job.stripRows, end - start), ownSums, job.desks.at(thread));
    }
  }
}
