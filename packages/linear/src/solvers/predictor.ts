import {
  type Arena,
  type RowSource,
  requireMemory,
  rowsPerBlock,
  type Span,
  streamRows,
  withArena,
} from "@ml/core/authoring";
import { CHUNK_ROWS, PredictJob, predictRows } from "../generated/linear.js";
import { allocateChunks, strideFor } from "./chunks.js";
import { fittedValue, type Line } from "./leastSquares.js";

const ROWS_PER_TASK = 4 * CHUNK_ROWS;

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
    rowsPerTask: ROWS_PER_TASK,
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
      job.overflowed = false;
      if (rows.rowCount === 1) predictOne(arena, uploaded, rows, result);
      else predictMany(arena, job, rows, result);
      if (!job.overflowed) return;
      const row = Math.floor(result.findIndex((value) => !Number.isFinite(value)) / outputs);
      throw new RangeError(`Row ${row}: its values are so large that the prediction overflows.`);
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
  job.rowCount = 1;
  arena.run(predictRows, job, { tasks: 1, nanoseconds: 0 });
  const { view } = out;
  for (let output = 0; output < result.length; output++) result[output] = view[output];
}

function predictMany(arena: Arena, job: PredictJob, rows: RowSource, result: Float64Array): void {
  const { width } = job;
  const outputs = result.length / rows.rowCount;
  const blockRows = Math.min(rows.rowCount, rowsPerBlock(width + outputs));
  const out = arena.allocate(Float64Array, blockRows * outputs, { cleared: false });
  job.out = out;
  streamRows(arena, rows, { width, blockRows }, ({ cells, start, rowCount, readNext }) => {
    job.cells = cells;
    job.rowCount = rowCount;
    const nanoseconds = rowCount * (width * (0.4 + 0.1 * outputs) + 3 * outputs);
    arena.run(predictRows, job, {
      tasks: Math.ceil(rowCount / ROWS_PER_TASK),
      nanoseconds,
      meanwhile: readNext,
    });
    result.set(out.view.subarray(0, rowCount * outputs), start * outputs);
  });
}
