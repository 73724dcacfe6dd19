import type { DesignRows } from "../data/design.js";
import type { SparseMatrix } from "../data/sparseMatrix.js";
import { evaluateLines, GROUP, LinesJob } from "../generated/lines.js";
import { withLateChecks } from "../linalg/lateChecks.js";
import { roundUp } from "../math/indexes.js";
import { type Arena, ONE_TASK, UNCLEARED } from "../runtime/arena.js";
import type { Span } from "../runtime/heap.js";
import { withArena } from "../runtime/lifetime.js";
import { requireMemory } from "../runtime/memoryLimit.js";
import { type RowSource, streamRows } from "../runtime/streamRows.js";
import type { Line } from "./lines.js";
import { isWorthCompressing } from "./sparseColumns.js";
import { SparsePredictor } from "./sparsePredictor.js";

const CELLS_PER_BLOCK = 1 << 14;
const TASKS_PER_BLOCK = 4;
const RESIDENT_CELLS = 128;

/** Lines in the arena, with room for a row or a few, so that predicting them allocates nothing. */
interface Uploaded {
  readonly job: LinesJob;
  readonly rowCapacity: number;
  readonly cells: Span<Float64Array>;
  readonly out: Span<Float64Array>;
}

const inGroups = (count: number) => roundUp(count, GROUP);

function upload(arena: Arena, { lines }: Predictor): Uploaded {
  const width = lines[0].centers.length;
  const coefficients = arena.allocate(Float64Array, inGroups(lines.length) * width + 1);
  const valuesAtCenters = arena.allocate(Float64Array, lines.length, UNCLEARED);
  for (let line = 0; line < lines.length; line++) {
    coefficients.view.set(lines[line].coefficients, line * width);
    valuesAtCenters.view[line] = lines[line].valueAtCenters;
  }
  const job = arena.struct(LinesJob, {
    width,
    lineCount: lines.length,
    centers: arena.copy(Float64Array, lines[0].centers),
    coefficients,
    valuesAtCenters,
  });
  const rowCapacity = Math.ceil(RESIDENT_CELLS / (width + lines.length));
  const cells = arena.allocate(Float64Array, rowCapacity * width, UNCLEARED);
  const out = arena.allocate(Float64Array, rowCapacity * lines.length, UNCLEARED);
  return { job, rowCapacity, cells, out };
}

function predictFew(arena: Arena, { job, cells, out }: Uploaded, rows: RowSource, into: Float64Array): void {
  const { rowCount } = rows;
  (rows.readUnchecked ?? rows.read).call(rows, 0, rowCount, cells.view, 0);
  job.cells = cells;
  job.out = out;
  job.rowCount = rowCount;
  job.rowsPerTask = inGroups(rowCount);
  arena.run(evaluateLines, job, ONE_TASK);
  // This names a cell that is not finite, if that is the cause.
  if (job.overflowed) rows.read(0, rowCount, cells.view, 0);
  const { view } = out;
  for (let place = 0; place < into.length; place++) into[place] = view[place];
}

function predictMany(arena: Arena, job: LinesJob, rows: RowSource, into: Float64Array): void {
  const { width, lineCount } = job;
  const blockRows = Math.min(rows.rowCount, inGroups(CELLS_PER_BLOCK / (width + lineCount)));
  const rowsPerTask = inGroups(blockRows / TASKS_PER_BLOCK);
  const out = arena.allocate(Float64Array, blockRows * lineCount, UNCLEARED);
  Object.assign(job, { rowsPerTask, out });
  streamRows(arena, rows, { width, blockRows }, ({ cells, start, rowCount, readNext }) => {
    job.cells = cells;
    job.rowCount = rowCount;
    arena.run(evaluateLines, job, {
      tasks: Math.ceil(rowCount / rowsPerTask),
      // For a few lines the copying is the work, and it is slower into a block that another thread has read.
      nanoseconds: lineCount > GROUP ? rowCount * lineCount * (0.15 * width + 2) : 0,
      meanwhile: readNext,
    });
    into.set(out.view.subarray(0, rowCount * lineCount), start * lineCount);
  });
}

const describeJob = () => "This prediction";

/** Evaluates one line or several. The result has each line's value for each row, row by row. */
export class Predictor {
  #hasPredicted = false;
  #sparse: SparsePredictor | undefined;

  constructor(readonly lines: readonly Line[]) {}

  predict(rows: DesignRows): Float64Array {
    const { uncheckedSparse } = rows;
    if (uncheckedSparse) return this.predictSparse(uncheckedSparse, () => rows.toSparse());
    return isWorthCompressing(rows) ? this.predictSparse(rows.toSparse()) : this.predictDense(rows);
  }

  predictDense(rows: RowSource): Float64Array {
    const values = this.#roomFor(rows);
    withArena((arena) => {
      // A search predicts once with each of its models, and keeping them all would only touch fresh pages.
      const uploaded = this.#hasPredicted ? arena.resident(this, upload) : upload(arena, this);
      this.#hasPredicted = true;
      const { job } = uploaded;
      job.overflowed = false;
      if (rows.rowCount <= uploaded.rowCapacity) predictFew(arena, uploaded, rows, values);
      else {
        const predict = (unchecked: RowSource) => predictMany(arena, job, unchecked, values);
        withLateChecks(rows, job.width, predict, () => !job.overflowed);
      }
      if (job.overflowed) this.#requireFinite(values);
    });
    return values;
  }

  /** A bad cell or index leaves a value that is not finite. `nameFault` is then called, to throw a better error. */
  predictSparse(matrix: SparseMatrix, nameFault?: () => void): Float64Array {
    const values = this.#roomFor(matrix);
    this.#sparse ??= new SparsePredictor(this.lines);
    this.#sparse.predict(matrix, values);
    this.#requireFinite(values, nameFault);
    return values;
  }

  #roomFor({ rowCount }: { rowCount: number }): Float64Array {
    requireMemory(8 * rowCount * this.lines.length, describeJob);
    return new Float64Array(rowCount * this.lines.length);
  }

  #requireFinite(values: Float64Array, nameFault?: () => void): void {
    for (let place = 0; place < values.length; place++) {
      if (Number.isFinite(values[place])) continue;
      nameFault?.();
      const row = Math.floor(place / this.lines.length);
      throw new RangeError(`Row ${row}: its values are so large that the prediction overflows.`);
    }
  }
}
