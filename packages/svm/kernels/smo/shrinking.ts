// Shrinking: variables that are held firmly at a bound are set aside, so that steps scan fewer. Their
// residuals go stale, and are brought up to date from the coefficients that have changed since.
import { applyKernel, POINT_MULTIPLE, RADIAL } from "../similarity/kernelFunction";
import { requestChanges } from "./requests";
import { Solver } from "./state";

/** This is not the size of the cache, which must not change a result. */
const MOST_VALUES_UNSHRUNK: f64 = 25e6;

/** Fills in all that follows from which variable is in each of the first places. */
export function arrangePlaces(solver: Solver, count: i32): void {
  const kernel = solver.job.kernel;
  const diagonal = solver.halfDiagonal;
  for (let place = 0; place < count; place++) {
    const row = solver.rowAt(place);
    kernel.pack(row, solver.points, place);
    solver.updateOffsets(place);
    let squaredNorm: f64 = 0;
    if (kernel.kind !== RADIAL) {
      for (let column = 0; column < kernel.width; column++) squaredNorm += row[column] * row[column];
    }
    diagonal[place] = squaredNorm;
  }
  applyKernel(kernel, diagonal, count);
  for (let place = 0; place < count; place++) diagonal[place] *= 0.5;
}

/** Whether a variable can be in no pair that violates the conditions of the optimum. */
function isSettled(solver: Solver, place: i32): bool {
  const residual = solver.residuals[place];
  const cannotRise = residual + solver.raiseOffsets[place] < solver.highest - solver.violation;
  const cannotFall = residual + solver.lowerOffsets[place] > solver.highest;
  return cannotRise && cannotFall;
}

/** Moves the settled variables behind the first `keptCount` places, but for `spared` of them. */
function partition(solver: Solver, keptCount: i32, spared: i32): void {
  const count = solver.activeCount;
  let front = 0;
  let back = keptCount;
  let toSpare = spared;
  for (let place = 0; place < count; place++) {
    const stays = !isSettled(solver, place) || toSpare-- > 0;
    const destination = stays ? front++ : back++;
    solver.destinations[place] = destination;
    solver.sources[destination] = place;
  }
  // The arrays of a request are free meanwhile.
  solver.changedRows.copyFrom(solver.variables, count);
  solver.changes.copyFrom(solver.residuals, count);
  for (let place = 0; place < count; place++) {
    solver.variables[place] = solver.changedRows[solver.sources[place]];
    solver.residuals[place] = solver.changes[solver.sources[place]];
  }
  arrangePlaces(solver, count);
}

function pushStage(solver: Solver, keptCount: i32): void {
  const stage = solver.stages.at(solver.stageCount);
  solver.stageCount++;
  stage.start = keptCount;
  stage.end = solver.activeCount;
  for (let place = 0; place < keptCount; place++) {
    stage.variables[place] = solver.variables[place];
    stage.coefficients[place] = solver.problem.coefficients[solver.variables[place]];
  }
  const next = solver.stages.at(solver.stageCount);
  next.variables = stage.variables.from(keptCount);
  next.coefficients = stage.coefficients.from(keptCount);
}

/**
 * Coming back costs a kernel row for each free variable, so shrinking waits until the steps have cost as
 * much: a step takes about a nanosecond for each variable. It cannot wait if those rows would crowd a cache.
 */
function repaysShrinking(solver: Solver): bool {
  let freeCount: f64 = 0;
  for (let place = 0; place < solver.activeCount; place++) {
    freeCount += solver.raiseOffsets[place] === solver.lowerOffsets[place] ? 1 : 0;
  }
  const isCrowded = freeCount * solver.activeCount > MOST_VALUES_UNSHRUNK;
  return isCrowded || solver.problem.iterations >= freeCount * solver.job.valueNanoseconds;
}

/** Sets the settled variables aside, if they are enough to repay the moving. Gives whether it did. */
export function shrink(solver: Solver): bool {
  if (!repaysShrinking(solver)) return false;
  let unsettled = 0;
  for (let place = 0; place < solver.activeCount; place++) unsettled += isSettled(solver, place) ? 0 : 1;
  const keptCount = (unsettled + POINT_MULTIPLE - 1) & -POINT_MULTIPLE;
  if (keptCount > (solver.activeCount >> 2) * 3) return false;

  partition(solver, keptCount, keptCount - unsettled);
  pushStage(solver, keptCount);
  solver.activeCount = keptCount;
  if (solver.job.kernel.single) solver.cache.compact<f32>(solver.sources, solver.destinations, keptCount);
  else solver.cache.compact<f64>(solver.sources, solver.destinations, keptCount);
  return true;
}

/** Brings back the variables that were set aside last, and asks for their residuals to be updated. */
export function restoreStage(solver: Solver): void {
  const problem = solver.problem;
  solver.stageCount--;
  const stage = solver.stages.at(solver.stageCount);
  let changeCount = 0;
  for (let kept = 0; kept < stage.start; kept++) {
    const variable = stage.variables[kept];
    const change = problem.coefficients[variable] - stage.coefficients[kept];
    solver.changedRows[changeCount] = problem.rows[variable];
    solver.changes[changeCount] = change;
    changeCount += change === 0 ? 0 : 1;
  }
  solver.changeCount = changeCount;
  solver.activeCount = stage.end;
  requestChanges(solver, stage.start, stage.end);
}
