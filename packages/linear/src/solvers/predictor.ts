import {
  type Arena,
  type RowSource,
  requireMemory,
  type Span,
  streamRows,
  withArena,
} from "@ml/core/authoring";
import { withLateChecks } from "@ml/core/linalg";
import { CHUNK_ROWS, PredictJob, predictRows, TILE } from "../generated/linear.js";
import { allocateChunks, strideFor } from "./chunks.js";
import { fittedValue, type Line } from "./leastSquares.js";

const CELLS_PER_BLOCK = 1 << 16;
const TASKS_PER_BLOCK = 8;

/** A predictor in the arena, with room for one row, so that predicting it allocates nothing. */
interface Uploaded {
  readonly job: PredictJob;
  readonly threadCount: number;
  readonly cells: Span<Float64Array>;
  readonly out: Span<Float64Array>;
}

function upload(arena: Arena, { lines }: Predictor): Uploaded {
  const { threadCount } = arena;
  const width = lines[0].centers.length;
  const stride = strideFor(width);
  const { chunks, setCoefficients } = allocateChunks(arena, stride, lines.length);
  const values = new Float64Array(lines.length * stride);
  for (const [output, line] of lines.entries()) {
    values.set(line.coefficients, output * stride);
    values[output * stride + width] = fittedValue(line, lines[0].centers);
  }
  setCoefficients(values);
  const job = arena.struct(PredictJob, {
    width,
    rowsPerTask: 1,
    centers: arena.copy(Float64Array, lines[0].centers),
    chunks,
    centered: arena.allocate(Float64Array, threadCount * CHUNK_ROWS * stride),
    probabilities: arena.allocate(Float64Array, threadCount * CHUNK_ROWS * (lines.length + 1)),
  });
  return {
    job,
    threadCount,
    cells: arena.allocate(Float64Array, width),
    out: arena.allocate(Float64Array, lines.length + 1),
  };
}

/** Evaluates one line or several on rows of X. */
export class Predictor {
  constructor(readonly lines: readonly Line[]) {}

  /** Each line's value for each row, row by row; or, given `classCount`, the probabilities that these imply. */
  predict(rows: RowSource, classCount = 0): Float64Array {
    const outputs = classCount || this.lines.length;
    requireMemory(8 * rows.rowCount * outputs, describeJob);
    const result = new Float64Array(rows.rowCount * outputs);
    withArena((arena) => {
      const resident = arena.resident(this, upload);
      const uploaded = resident.threadCount >= arena.threadCount ? resident : upload(arena, this);
      const { job } = uploaded;
      job.classCount = classCount;
      job.overflowedRow = -1;
      if (rows.rowCount === 1) predictOne(arena, uploaded, rows, result);
      else
        withLateChecks(
          rows,
          job.width,
          (unchecked) => predictMany(arena, job, unchecked, result),
          () => job.overflowedRow < 0,
        );
      if (job.overflowedRow >= 0)
        throw new RangeError(
          `Row ${job.overflowedRow}: its values are so large that the prediction overflows.`,
        );
    });
    return result;
  }
}

const describeJob = () => "This prediction";

function predictOne(
  arena: Arena,
  { job, cells, out }: Uploaded,
  rows: RowSource,
  result: Float64Array,
): void {
  rows.read(0, 1, cells.view, 0);
  job.cells = cells;
  job.out = out;
  job.firstRow = 0;
  job.rowCount = 1;
  arena.run(predictRows, job, { tasks: 1, nanoseconds: 0 });
  const { view } = out;
  for (let output = 0; output < result.length; output++) result[output] = view[output];
}

function predictMany(arena: Arena, job: PredictJob, rows: RowSource, result: Float64Array): void {
  const { width } = job;
  const outputs = result.length / rows.rowCount;
  const blockRows = Math.min(
    rows.rowCount,
    CHUNK_ROWS * Math.ceil(CELLS_PER_BLOCK / CHUNK_ROWS / (width + outputs)),
  );
  const rowsPerTask = Math.ceil(Math.max(blockRows / TASKS_PER_BLOCK, CHUNK_ROWS / 4) / TILE) * TILE;
  job.rowsPerTask = rowsPerTask;
  const out = arena.allocate(Float64Array, blockRows * outputs, { cleared: false });
  job.out = out;
  streamRows(arena, rows, { width, blockRows }, ({ cells, start, rowCount, readNext }) => {
    job.cells = cells;
    job.firstRow = start;
    job.rowCount = rowCount;
    const nanoseconds = rowCount * (width * (0.4 + 0.1 * outputs) + 3 * outputs);
    arena.run(predictRows, job, {
      tasks: Math.ceil(rowCount / rowsPerTask),
      nanoseconds,
      meanwhile: readNext,
    });
    result.set(out.view.subarray(0, rowCount * outputs), start * outputs);
  });
}
