// The work of a fitted model. There are no bounds to keep, so each row is simply scored against every centre.
import { addTile, emptyTile, lineOf, Panel, TILE } from "@ml/core/kernels/linalg/tile";
import { distanceOf, EUCLIDEAN, squaredSums } from "@ml/core/kernels/neighbors/distances";
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";
import { Frame } from "../frame";
import { NO_LABEL, Partition } from "./partition";
import { resolveRow } from "./resolve";
import { GREATEST_SQUARE, Rows, slackOf, UNDERFLOW } from "./rows";

/** The rows that are scored at once: two vectors, with a row in each lane. */
export const PANEL_ROWS: i32 = 8;
const LANES: i32 = 4;
/** So few rows are quicker to measure in 64 bits than to score first. */
const FEWEST_TO_SCORE: i32 = 3;

@unmanaged
class NewRows {
  frame: Frame;
  partition: Partition;
  /** For `labelNewRows`, and each thread: PANEL_ROWS numbers for the rows' squared lengths, for a 1, for each column and for each centre. */
  scratch: Span<f32>;
  scratchLength: i32;
  /** For `measureAllDistances`: a row of them for each row. */
  distances: Span<f64>;
  /** A multiple of PANEL_ROWS. */
  rowsPerTask: i32;
  /** Set by `labelNewRows` if a row is too far out for 32 bits, as any is that has NaN or infinity. */
  hasFarRow: bool;
}

/**
 * Writes four rows into their lanes of a panel, in the frame and in 32 bits, and gives their squared lengths.
 * The row `last` stands in for any after it.
 */
function packRows(frame: Frame, rows: Rows, first: i32, last: i32, lanes: Span<f32>): v128 {
  const rowA = rows.point(min(first, last));
  const rowB = rows.point(min(first + 1, last));
  const rowC = rows.point(min(first + 2, last));
  const rowD = rows.point(min(first + 3, last));
  const width = frame.width;
  const origins = frame.origin;
  const factor = f64x2.splat(frame.factor);
  let squares = f32x4.splat(0);
  let column = 0;
  do {
    const origin = origins.vector(column);
    const a = f64x2.mul(f64x2.sub(rowA.vector(column), origin), factor);
    const b = f64x2.mul(f64x2.sub(rowB.vector(column), origin), factor);
    const c = f64x2.mul(f64x2.sub(rowC.vector(column), origin), factor);
    const d = f64x2.mul(f64x2.sub(rowD.vector(column), origin), factor);
    const even = Panel.narrowed(Vector.firsts(a, b), Vector.firsts(c, d));
    lanes.setVector(0, even);
    squares = Panel.addProduct<f32>(squares, even, even);
    if (column + 1 === width) break;
    const odd = Panel.narrowed(Vector.seconds(a, b), Vector.seconds(c, d));
    lanes.setVector(PANEL_ROWS, odd);
    squares = Panel.addProduct<f32>(squares, odd, odd);
    lanes = lanes.from(2 * PANEL_ROWS);
    column += 2;
  } while (column < width);
  return squares;
}

/** For each of four rows, the centre of least score if no other is within rounding of it, and else NO_LABEL. */
function clearWinners(scores: Span<f32>, count: i32, squares: v128, slack: f32): v128 {
  let least = f32x4.splat(Infinity);
  let second = least;
  let winners = i32x4.splat(0);
  let center = 0;
  do {
    const score = scores.vector(center * PANEL_ROWS);
    winners = i32x4.max_s(winners, v128.and(f32x4.lt(score, least), i32x4.splat(center)));
    second = f32x4.pmin(second, f32x4.pmax(least, score));
    least = f32x4.pmin(least, score);
  } while (++center < count);
  // A score is short by at most 2 slack (|x|² + |c|²), and |c|² ≤ 2 |x|² + 2 |x − c|².
  const sizes = f32x4.add(squares, f32x4.abs(f32x4.add(squares, least)));
  const margin = Panel.addProduct<f32>(f32x4.splat(4 * UNDERFLOW), f32x4.splat(8 * slack), sizes);
  const isClear = f32x4.gt(second, f32x4.add(least, margin));
  const isNear = f32x4.lt(squares, f32x4.splat(<f32>GREATEST_SQUARE));
  return v128.bitselect(winners, i32x4.splat(NO_LABEL), v128.and(isClear, isNear));
}

/** Labels those of the rows from `first` on for which floor(c) − 2 x·c, in 32 bits, leaves no doubt. */
function scoreRows(job: NewRows, first: i32, last: i32, squares: Span<f32>): void {
  const partition = job.partition;
  const centers = partition.centers;
  const depth = centers.width + 1;
  const panel = squares.from(PANEL_ROWS);
  const scores = panel.from(depth * PANEL_ROWS);
  for (let lane = 0; lane < PANEL_ROWS; lane += LANES) {
    panel.setVector(lane, f32x4.splat(1));
    squares.setVector(
      lane,
      packRows(job.frame, partition.rows, first + lane, last, panel.from(PANEL_ROWS + lane)),
    );
  }
  for (let center = 0; center < centers.count; center += TILE) {
    const tile = emptyTile<f32>(scores.from(center * PANEL_ROWS));
    addTile<f32>(lineOf<f32>(centers.panels, center, depth), panel, depth, tile, PANEL_ROWS);
  }
  const slack = slackOf(centers.width);
  for (let lane = 0; lane < PANEL_ROWS; lane += LANES) {
    partition.labels.setVector(
      first + lane,
      clearWinners(scores.from(lane), centers.count, squares.vector(lane), slack),
    );
  }
}

function labelExactly(job: NewRows, row: i32, thread: i32): void {
  const partition = job.partition;
  job.frame.enter(partition.rows.point(row), 1);
  partition.labels[row] = NO_LABEL;
  partition.forgetLowers(row);
  partition.labels[row] = resolveRow(partition, row, partition.squaresOf(thread));
  if (!(partition.uppers[row] < Infinity)) job.hasFarRow = true;
}

export function labelNewRows(job: NewRows, task: i32, thread: i32): void {
  const labels = job.partition.labels;
  const scratch = job.scratch.from(thread * job.scratchLength);
  const start = task * job.rowsPerTask;
  const end = min(job.partition.rows.count, start + job.rowsPerTask);
  const isScored = end - start >= FEWEST_TO_SCORE;
  for (let first = start; isScored && first < end; first += PANEL_ROWS)
    scoreRows(job, first, end - 1, scratch);
  for (let row = start; row < end; row++) {
    if (!isScored || labels[row] === NO_LABEL) labelExactly(job, row, thread);
  }
}

/** From each new row to every centre, in the data's own units. */
export function measureAllDistances(job: NewRows, task: i32, thread: i32): void {
  const rows = job.partition.rows;
  const centers = job.partition.centers;
  const squares = job.partition.squaresOf(thread);
  const unit = 1 / job.frame.factor;
  const start = task * job.rowsPerTask;
  const end = min(rows.count, start + job.rowsPerTask);
  job.frame.enter(rows.point(start), end - start);
  for (let row = start; row < end; row++) {
    const point = rows.point(row);
    const distances = job.distances.from(row * centers.count);
    for (let group = 0; group < centers.groupCount; group++) {
      const first = group * centers.groupSize;
      squaredSums(point, centers.block(group), centers.groupSize, rows.width, squares);
      for (let center = first; center < min(centers.count, first + centers.groupSize); center++) {
        const distance = distanceOf(
          EUCLIDEAN,
          squares[center - first],
          point,
          centers.point(center),
          1,
          rows.width,
        );
        distances[center] = unit * distance;
      }
    }
  }
}
