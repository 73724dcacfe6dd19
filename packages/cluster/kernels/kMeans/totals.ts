// The sums from which the means come. After the first pass, only the rows that changed cluster are touched.
import { Span } from "@ml/core/kernels/span";
import { Partition } from "./partition";
import { TASK_ROWS } from "./rows";

@unmanaged
export class Totals {
  partition: Partition;
  /**
   * Each cluster's rows are measured from the first that it got. So the mean of equal rows is exactly that
   * row, and a tight cluster far from the origin loses no precision.
   */
  anchors: Span<f64>;
  /** Σ weight × (row − anchor). */
  offsets: Span<f64>;
  weights: Span<f64>;
  /** The rows of positive weight. */
  memberCounts: Span<i32>;
  hasChanged: Span<u8>;
  /** Room for one point. */
  mean: Span<f64>;
  /** What the last kernel found: Σ |move of a centre|², and the rows of positive weight that changed cluster. */
  squaredShift: f64;
  moveCount: i32;

  /** Adds a row to a cluster, or with the sign −1 takes it away. */
  count(row: i32, cluster: i32, sign: i32): void {
    const rows = this.partition.rows;
    const width = rows.width;
    const weight = <f64>sign * rows.weights[row];
    if (weight === 0) return;
    const point = rows.point(row);
    const anchor = this.anchors.from(cluster * width);
    const offset = this.offsets.from(cluster * width);
    if (this.memberCounts[cluster] === 0) {
      anchor.copyFrom(point, width);
      offset.clear(width);
      this.weights[cluster] = 0;
    }
    for (let column = 0; column + 1 < width; column += 2) {
      const step = f64x2.mul(f64x2.splat(weight), f64x2.sub(point.vector(column), anchor.vector(column)));
      offset.setVector(column, f64x2.add(offset.vector(column), step));
    }
    if (width & 1) offset[width - 1] += weight * (point[width - 1] - anchor[width - 1]);
    this.weights[cluster] += weight;
    this.memberCounts[cluster] += sign;
    this.hasChanged[cluster] = 1;
  }

  /** Gives the squared distance that the centre moved. */
  moveToMean(cluster: i32): f64 {
    const width = this.partition.rows.width;
    for (let column = 0; column < width; column++) {
      const cell = cluster * width + column;
      this.mean[column] = this.anchors[cell] + this.offsets[cell] / this.weights[cluster];
    }
    this.hasChanged[cluster] = 0;
    return this.partition.centers.move(cluster, this.mean);
  }
}

export function addRows(job: Totals): void {
  const labels = job.partition.labels;
  for (let row = 0; row < job.partition.rows.count; row++) job.count(row, labels[row], 1);
}

export function recountTotals(job: Totals): void {
  job.memberCounts.clear(job.partition.centers.count);
  addRows(job);
}

/** Follows the moves of the last `assignRows`, in the order of the rows. */
export function applyMoves(job: Totals): void {
  const partition = job.partition;
  job.moveCount = 0;
  for (let first = 0; first < partition.rows.count; first += TASK_ROWS) {
    for (let move = first; move < first + partition.moveCounts[first / TASK_ROWS]; move++) {
      const row = partition.movedRows[move];
      job.count(row, partition.formerLabels[move], -1);
      job.count(row, partition.labels[row], 1);
      job.moveCount += i32(partition.rows.weights[row] > 0);
    }
  }
}

/** The centre of an empty cluster stays where it is. */
export function moveCentersToMeans(job: Totals): void {
  job.squaredShift = 0;
  for (let cluster = 0; cluster < job.partition.centers.count; cluster++) {
    if (job.hasChanged[cluster] && job.memberCounts[cluster] > 0) job.squaredShift += job.moveToMean(cluster);
  }
}
