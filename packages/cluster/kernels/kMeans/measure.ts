import { Span } from "@ml/core/kernels/span";
import { squaredGap } from "../squaredGap";
import { Partition } from "./partition";
import { TASK_ROWS } from "./rows";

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
