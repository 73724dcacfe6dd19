import { Records, Span } from "@ml/core/kernels/span";
import { CHUNK_ROWS, Chunk, centerRow, scoreRows, toProbabilities } from "./scores";

@unmanaged
class PredictJob {
  cells: Span<f64>;
  firstRow: i32;
  rowCount: i32;
  width: i32;
  rowsPerTask: i32;
  centers: Span<f64>;
  /** 0 for scores, and otherwise the number of probabilities for each row. */
  classCount: i32;
  out: Span<f64>;
  /** Set to the number of a row whose score is not finite, if there is one. */
  overflowedRow: i32;
  /** For each thread: a chunk, its centred rows (zeros in their padding), and its probabilities. */
  chunks: Records<Chunk>;
  centered: Span<f64>;
  probabilities: Span<f64>;
}

function checkScores(job: PredictJob, chunk: Chunk, start: i32, rowCount: i32): void {
  for (let output = 0; output < chunk.outputs; output++) {
    const scores = chunk.scores.from(output * CHUNK_ROWS);
    for (let row = 0; row < rowCount; row++) {
      if (scores[row] - scores[row] !== 0) job.overflowedRow = job.firstRow + start + row;
    }
  }
}

/** From a table with a line for each output to rows. */
function transposeInto(table: Span<f64>, rowCount: i32, outputs: i32, out: Span<f64>): void {
  for (let row = 0; row < rowCount; row++) {
    for (let output = 0; output < outputs; output++)
      out[row * outputs + output] = table[output * CHUNK_ROWS + row];
  }
}

export function predictRows(job: PredictJob, task: i32, thread: i32): void {
  const chunk = job.chunks.at(thread);
  const width = job.width;
  const centered = job.centered.from(thread * CHUNK_ROWS * chunk.stride);
  const probabilities = job.probabilities.from(thread * CHUNK_ROWS * (chunk.outputs + 1));
  const end = min(job.rowCount, (task + 1) * job.rowsPerTask);
  for (let start = task * job.rowsPerTask; start < end; start += CHUNK_ROWS) {
    const rowCount = min(CHUNK_ROWS, end - start);
    for (let row = 0; row < rowCount; row++) {
      centerRow(job.cells.from((start + row) * width), job.centers, width, centered.from(row * chunk.stride));
      centered[row * chunk.stride + width] = 1;
    }
    scoreRows(chunk, centered, rowCount);
    checkScores(job, chunk, start, rowCount);
    const outputs = job.classCount > 0 ? job.classCount : chunk.outputs;
    if (job.classCount > 0) toProbabilities(chunk, rowCount, probabilities, CHUNK_ROWS);
    const table = job.classCount > 0 ? probabilities : chunk.scores;
    transposeInto(table, rowCount, outputs, job.out.from(start * outputs));
  }
}
