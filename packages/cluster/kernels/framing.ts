import { Span } from "@ml/core/kernels/span";
import { Frame } from "./frame";

export const FRAMING_ROWS: i32 = 1024;

@unmanaged
class Framing {
  frame: Frame;
  cells: Span<f64>;
  rowCount: i32;
  /** For each task, the greatest magnitude that it left. */
  magnitudes: Span<f64>;
}

export function enterFrame(job: Framing, task: i32): void {
  const first = task * FRAMING_ROWS;
  const cells = job.cells.from(first * job.frame.width);
  job.magnitudes[task] = job.frame.enter(cells, min(FRAMING_ROWS, job.rowCount - first));
}
