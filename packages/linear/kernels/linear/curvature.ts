// The rows from which to estimate Σ h x xᵀ, where h = w × first × second.
import { Span } from "@ml/core/kernels/span";

@unmanaged
class SampleJob {
  rows: Span<f64>;
  stride: i32;
  rowCount: i32;
  weights: Span<f64>;
  squaredLengths: Span<f64>;
  first: Span<f64>;
  second: Span<f64>;
  /** A row whose importance h ‖x‖² reaches this is sure to be taken. */
  threshold: f64;
  columns: Span<i32>;
  columnCount: i32;
  /** The chosen columns of the chosen rows, and their weights. */
  sample: Span<f64>;
  sampleWeights: Span<f64>;
  capacity: i32;
  sampleCount: i32;
  /** Where to go on from, when the sample is full. */
  nextRow: i32;
  /** The importance passed over since the last row taken. */
  credit: f64;
}

/** Systematic sampling: a row's chance is its importance ÷ the threshold, and its weight is h ÷ its chance. */
export function sampleRows(job: SampleJob): void {
  const threshold = job.threshold;
  const columnCount = job.columnCount;
  const columns = job.columns;
  const weights = job.weights;
  const first = job.first;
  const second = job.second;
  const squaredLengths = job.squaredLengths;
  const rowCount = job.rowCount;
  let credit = job.credit;
  let count = 0;
  let row = job.nextRow;
  for (; row < rowCount; row++) {
    let weight = weights[row] * first[row] * second[row];
    const importance = weight * squaredLengths[row];
    if (importance <= threshold) {
      credit += importance;
      if (credit <= threshold) continue;
      credit -= threshold;
      weight = threshold / squaredLengths[row];
    }
    const cells = job.rows.from(row * job.stride);
    const taken = job.sample.from(count * columnCount);
    for (let place = 0; place < columnCount; place++) taken[place] = cells[columns[place]];
    job.sampleWeights[count++] = weight;
    if (count === job.capacity) break;
  }
  job.credit = credit;
  job.nextRow = row + 1;
  job.sampleCount = count;
}
