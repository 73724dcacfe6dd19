// Sums of products about the mean, one chunk of rows at a time (Chan, Golub and LeVeque, 1983).
// A chunk of weight b and mean m joins a tally of weight a and mean μ as
//   S += Σ w (x − m)(x − m)ᵀ + ab/(a + b) · (m − μ)(m − μ)ᵀ,
// so the last term is just one more row of the chunk. Nothing large is ever subtracted from S.
import { Records, Span } from "../span";
import { addTile, STRIPE_PANELS, TILE } from "./tile";

export const CHUNK_ROWS: i32 = 128;
const PANEL_LENGTH: i32 = TILE * (CHUNK_ROWS + 1);

/** The running sums of a share of the rows. */
@unmanaged
class Tally {
  weight: f64;
  /** Measured from the job's origin. */
  means: Span<f64>;
  /** The lower triangle of a square of side `paddedWidth`. */
  products: Span<f64>;
}

@unmanaged
class GramJob {
  cells: Span<f64>;
  rowCount: i32;
  width: i32;
  /** Null for equal weights. */
  weights: Span<f64>;
  /** One more column, or null. */
  target: Span<f64>;
  /** A row of the data. Subtracting it is exact for values near it, such as timestamps. */
  origin: Span<f64>;
  centered: bool;
  paddedWidth: i32;
  rowsPerTask: i32;
  tallies: Records<Tally>;
  /** For each thread, the chunk's panels, and then the same times the weights. */
  scratch: Span<f64>;
  scratchLength: i32;
}

/** For narrow rows: a task adds its own rows to its own tally. */
export function addChunks(job: GramJob, task: i32, thread: i32): void {
  const tally = job.tallies.at(task);
  const panels = job.scratch.from(thread * job.scratchLength);
  const panelCount = job.paddedWidth / TILE;
  const end = min(job.rowCount, (task + 1) * job.rowsPerTask);
  for (let start = task * job.rowsPerTask; start < end; start += CHUNK_ROWS) {
    const rowCount = min(CHUNK_ROWS, end - start);
    const weight = weightOf(job, start, rowCount);
    for (let panel = 0; panel < panelCount; panel++) {
      packCentered(job, tally, start, rowCount, weight, panel, panels);
    }
    addProducts(job, tally, rowCount, 0, panelCount, panels);
    tally.weight += weight;
  }
}

/** For wide rows, threads share one chunk and one tally. First a task packs a stripe of panels, */
export function centerStripe(job: GramJob, task: i32): void {
  const weight = weightOf(job, 0, job.rowCount);
  const end = min(job.paddedWidth / TILE, (task + 1) * STRIPE_PANELS);
  for (let panel = task * STRIPE_PANELS; panel < end; panel++) {
    packCentered(job, job.tallies.at(0), 0, job.rowCount, weight, panel, job.scratch);
  }
}

/** then a task adds a stripe of the products, */
export function addStripe(job: GramJob, task: i32): void {
  const end = min(job.paddedWidth / TILE, (task + 1) * STRIPE_PANELS);
  addProducts(job, job.tallies.at(0), job.rowCount, task * STRIPE_PANELS, end, job.scratch);
}

/** and last the chunk's weight is counted. */
export function closeChunk(job: GramJob): void {
  job.tallies.at(0).weight += weightOf(job, 0, job.rowCount);
}

function isGiven(values: Span<f64>): bool {
  return changetype<usize>(values) !== 0;
}

function weightOf(job: GramJob, start: i32, rowCount: i32): f64 {
  if (!isGiven(job.weights)) return <f64>rowCount;
  let total: f64 = 0;
  for (let row = start; row < start + rowCount; row++) total += job.weights[row];
  return total;
}

function weightedPanels(job: GramJob, panels: Span<f64>): Span<f64> {
  return isGiven(job.weights) ? panels.from((job.paddedWidth / TILE) * PANEL_LENGTH) : panels;
}

function addProducts(
  job: GramJob,
  tally: Tally,
  rowCount: i32,
  top: i32,
  bottom: i32,
  panels: Span<f64>,
): void {
  const weighted = weightedPanels(job, panels);
  const stride = job.paddedWidth;
  for (let across = 0; across < bottom; across++) {
    const right = panels.from(across * PANEL_LENGTH);
    for (let down = max(top, across); down < bottom; down++) {
      const out = tally.products.from(TILE * (down * stride + across));
      addTile(weighted.from(down * PANEL_LENGTH), right, rowCount + 1, out, stride);
    }
  }
}

/** Packs TILE columns of a chunk about their means, adds the row that joins it to the tally, and moves the tally's means. */
function packCentered(
  job: GramJob,
  tally: Tally,
  start: i32,
  rowCount: i32,
  weight: f64,
  panelIndex: i32,
  panels: Span<f64>,
): void {
  const column = TILE * panelIndex;
  const panel = panels.from(panelIndex * PANEL_LENGTH);
  const weighted = weightedPanels(job, panels).from(panelIndex * PANEL_LENGTH);
  const means = panel.from(TILE * rowCount);
  copyAndSum(job, start, rowCount, column, panel, means);
  if (isGiven(job.target) && job.width < column + TILE) {
    const lane = job.width - column;
    means[lane] = copyAndSumTarget(job, start, rowCount, panel.from(lane));
  }

  const moves = job.centered && weight > 0;
  for (let lane = 0; lane < TILE; lane++) means[lane] = moves ? means[lane] / weight : 0;
  subtractAndWeigh(job, start, rowCount, means, panel, weighted);

  const share = moves ? weight / (tally.weight + weight) : 0;
  const root = sqrt(tally.weight * share);
  for (let lane = 0; lane < TILE; lane++) {
    const gap = means[lane] - tally.means[column + lane];
    tally.means[column + lane] += share * gap;
    panel[TILE * rowCount + lane] = root * gap;
    weighted[TILE * rowCount + lane] = root * gap;
  }
}

/** The last panel may run into the next row. What it finds there reaches only the padding of the products. */
function copyAndSum(
  job: GramJob,
  start: i32,
  rowCount: i32,
  column: i32,
  panel: Span<f64>,
  sums: Span<f64>,
): void {
  const width = job.width;
  const weights = job.weights;
  const originLow = job.origin.vector(column);
  const originHigh = job.origin.vector(column + 2);
  let cells = job.cells.from(start * width + column);
  let sumLow = f64x2.splat(0);
  let sumHigh = sumLow;
  let row = start;
  do {
    let low = f64x2.sub(cells.vector(0), originLow);
    let high = f64x2.sub(cells.vector(2), originHigh);
    panel.setVector(0, low);
    panel.setVector(2, high);
    if (isGiven(weights)) {
      low = f64x2.mul(low, f64x2.splat(weights[row]));
      high = f64x2.mul(high, f64x2.splat(weights[row]));
    }
    sumLow = f64x2.add(sumLow, low);
    sumHigh = f64x2.add(sumHigh, high);
    cells = cells.from(width);
    panel = panel.from(TILE);
  } while (++row < start + rowCount);
  sums.setVector(0, sumLow);
  sums.setVector(2, sumHigh);
}

function copyAndSumTarget(job: GramJob, start: i32, rowCount: i32, lane: Span<f64>): f64 {
  const origin = job.origin[job.width];
  let sum: f64 = 0;
  for (let row = 0; row < rowCount; row++) {
    const value = job.target[start + row] - origin;
    lane[TILE * row] = value;
    sum += isGiven(job.weights) ? value * job.weights[start + row] : value;
  }
  return sum;
}

function subtractAndWeigh(
  job: GramJob,
  start: i32,
  rowCount: i32,
  means: Span<f64>,
  panel: Span<f64>,
  weighted: Span<f64>,
): void {
  const weights = job.weights;
  const meanLow = means.vector(0);
  const meanHigh = means.vector(2);
  let row = start;
  do {
    const low = f64x2.sub(panel.vector(0), meanLow);
    const high = f64x2.sub(panel.vector(2), meanHigh);
    panel.setVector(0, low);
    panel.setVector(2, high);
    if (isGiven(weights)) {
      weighted.setVector(0, f64x2.mul(low, f64x2.splat(weights[row])));
      weighted.setVector(2, f64x2.mul(high, f64x2.splat(weights[row])));
      weighted = weighted.from(TILE);
    }
    panel = panel.from(TILE);
  } while (++row < start + rowCount);
}
