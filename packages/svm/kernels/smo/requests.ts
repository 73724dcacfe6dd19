// A solver asks for kernel values in two ways: a row for its cache, or the effect of changed coefficients
// on residuals. Either is served in chunks, by the solver itself or by all the threads.
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";
import { CHUNK_POINTS } from "../similarity/expansion";
import { evaluate, Values } from "../similarity/kernelFunction";
import { Solver } from "./state";

function request(solver: Solver, start: i32, end: i32, rowCount: i32): void {
  solver.wantedStart = start;
  solver.wantedEnd = end;
  solver.wantedNanoseconds = <f64>(end - start) * <f64>rowCount * solver.job.valueNanoseconds;
}

export function requestRow(solver: Solver, place: i32): void {
  solver.changeCount = 0;
  solver.wantedRow = solver.rowAt(place);
  solver.wantedValues = solver.cache.admit(place, solver.raised);
  request(solver, 0, solver.activeCount, 1);
}

/** Asks for the solver's `changes` to be applied to the residuals of some places. */
export function requestChanges(solver: Solver, start: i32, end: i32): void {
  request(solver, start, end, solver.changeCount);
}

function subtractMultiple<T>(residuals: Span<f64>, factor: f64, values: Span<T>, count: i32): void {
  const negated = f64x2.splat(-factor);
  let place = 0;
  do {
    const pairs = residuals.from(place);
    const terms = values.from(place);
    pairs.setVector(0, Vector.line(pairs.vector(0), negated, Values.pair<T>(terms, 0)));
    pairs.setVector(2, Vector.line(pairs.vector(2), negated, Values.pair<T>(terms, 2)));
    place += 4;
  } while (place < count);
}

/** Serves one chunk of the solver's request. */
export function serve(solver: Solver, chunk: i32, thread: i32): void {
  const job = solver.job;
  const kernel = job.kernel;
  const start = solver.wantedStart + chunk * CHUNK_POINTS;
  const count = min(CHUNK_POINTS, solver.wantedEnd - start);
  const values = job.scratch.from(thread * kernel.scratchLength);
  const floats = values.from(CHUNK_POINTS).as<f32>();
  if (solver.changeCount === 0) {
    const cached = solver.wantedValues.from(kernel.bytesOf(start));
    evaluate(kernel, solver.wantedRow, solver.points, start, count, cached, floats);
    return;
  }

  const residuals = solver.residuals.from(start);
  for (let change = 0; change < solver.changeCount; change++) {
    const row = job.rows.from(solver.changedRows[change] * kernel.width);
    evaluate(kernel, row, solver.points, start, count, values.as<u8>(), floats);
    if (kernel.single) subtractMultiple<f32>(residuals, solver.changes[change], values.as<f32>(), count);
    else subtractMultiple<f64>(residuals, solver.changes[change], values, count);
  }
}
