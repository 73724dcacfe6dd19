import { distanceOf, EUCLIDEAN, squaredSums } from "@ml/core/kernels/neighbors/distances";
import { Span } from "@ml/core/kernels/span";
import { NewRows } from "./assign";
import { Partition } from "./partition";
import { squaredGap, TASK_ROWS } from "./rows";

@unmanaged
class Measuring {
  partition: Partition;
  /** From each row to its own centre. */
  squares: Span<f64>;
  /** Each task's weighted sum of them. */
  inertias: Span<f64>;
}

export function measureOwnDistances(job: Measuring, task: i32): void {
  const rows = job.partition.rows;
  const centers = job.partition.centers;
  const labels = job.partition.labels;
  const end = rows.endOf(task);
  let inertia: f64 = 0;
  for (let row = task * TASK_ROWS; row < end; row++) {
    const square = squaredGap(rows.point(row), centers.point(labels[row]), rows.width);
    job.squares[row] = square;
    inertia += rows.weights[row] * square;
  }
  job.inertias[task] = inertia;
}

/** From each new row to every centre, in the data's own units. */
export function measureAllDistances(job: NewRows, task: i32, thread: i32): void {
  const rows = job.partition.rows;
  const centers = job.partition.centers;
  const squares = job.partition.squaresOf(thread);
  const unit = 1 / job.frame.factor;
  job.enterFrame(task);
  for (let row = task * TASK_ROWS; row < rows.endOf(task); row++) {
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
