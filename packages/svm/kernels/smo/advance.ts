// The course of a solver. It works in turns, so that the caller can report progress, stop it, or
// spread a long request for kernel values over the threads.
import { CHUNK_POINTS } from "../similarity/expansion";
import { NONE } from "./cache";
import { requestRow, serve } from "./requests";
import { arrangePlaces, restoreStage, shrink } from "./shrinking";
import { FINISHED, IDLE, RESTORING, SmoJob, Solver, STEPPING } from "./state";
import { chooseLowered, chooseRaised, takeStep } from "./step";

const STEPS_BETWEEN_SHRINKINGS: i32 = 500;
/** The first return of the variables set aside comes early, before time goes into polishing a wrong set. */
const FIRST_GOAL_IN_TOLERANCES: f64 = 10;

function activateAll(solver: Solver): void {
  const size = solver.problem.size;
  solver.activeCount = size;
  solver.cache.reset(size, solver.job.kernel.bytesOf(size));
  solver.phase = STEPPING;
  chooseRaised(solver);
}

function takeNextProblem(solver: Solver): void {
  const job = solver.job;
  const index = atomic.add<i32>(changetype<usize>(job), 1);
  if (index >= job.problemCount) {
    solver.phase = FINISHED;
    return;
  }
  const problem = job.problems.at(index);
  solver.problem = problem;
  for (let place = 0; place < problem.size; place++) solver.variables[place] = place;
  solver.residuals.copyFrom(problem.residuals, problem.size);
  arrangePlaces(solver, problem.size);
  solver.goal = FIRST_GOAL_IN_TOLERANCES * job.tolerance;
  solver.stepsUntilShrinking = min(problem.size, STEPS_BETWEEN_SHRINKINGS);
  activateAll(solver);
}

/** At the optimum, every free variable has the intercept for its slope. Without any, the others bracket it. */
function interceptOf(solver: Solver): f64 {
  let freeSum: f64 = 0;
  let freeCount = 0;
  let lowest: f64 = Infinity;
  for (let place = 0; place < solver.activeCount; place++) {
    const slope = solver.residuals[place] + solver.lowerOffsets[place];
    lowest = min(lowest, slope);
    if (solver.raiseOffsets[place] !== solver.lowerOffsets[place]) continue;
    if (solver.problem.coefficients[solver.variables[place]] === 0) continue;
    freeSum += slope;
    freeCount++;
  }
  if (freeCount > 0) return freeSum / freeCount;
  if (solver.raised === NONE) return lowest;
  return lowest === Infinity ? solver.highest : (solver.highest + lowest) / 2;
}

/** Ends the work on the active variables. The problem is solved only if they are all of them. */
function settle(solver: Solver, converged: bool): void {
  if (solver.stageCount > 0) {
    solver.phase = RESTORING;
    return;
  }
  const problem = solver.problem;
  for (let place = 0; place < problem.size; place++) {
    problem.residuals[solver.variables[place]] = solver.residuals[place];
  }
  problem.intercept = interceptOf(solver);
  problem.converged = converged;
  solver.phase = IDLE;
}

function restore(solver: Solver): void {
  if (solver.stageCount > 0) {
    restoreStage(solver);
    return;
  }
  solver.goal = solver.job.tolerance;
  solver.stepsUntilShrinking = 0;
  activateAll(solver);
}

/** Chooses the second variable of the pair, unless it is time to stop or to shrink. */
function completePair(solver: Solver): void {
  const job = solver.job;
  const problem = solver.problem;
  const row = solver.cache.rowOf(solver.raised);
  if (job.kernel.single) chooseLowered<f32>(solver, row.as<f32>());
  else chooseLowered<f64>(solver, row.as<f64>());

  const goal = solver.stageCount > 0 ? solver.goal : job.tolerance;
  const converged = solver.violation < goal || solver.lowered === NONE;
  if (converged || problem.iterations >= problem.maxIterations) {
    settle(solver, converged);
  } else if (job.shrinking && solver.stepsUntilShrinking <= 0) {
    solver.stepsUntilShrinking = min(problem.size, STEPS_BETWEEN_SHRINKINGS);
    if (solver.violation <= solver.goal) solver.goal = job.tolerance;
    if (shrink(solver)) chooseRaised(solver);
  }
}

/** Does the next part of a step, or asks for a row that it needs. */
function proceed(solver: Solver): void {
  const cache = solver.cache;
  if (solver.raised === NONE) settle(solver, true);
  else if (!cache.has(solver.raised)) requestRow(solver, solver.raised);
  else if (solver.lowered === NONE) completePair(solver);
  else if (!cache.has(solver.lowered)) requestRow(solver, solver.lowered);
  else {
    const raisedRow = cache.rowOf(solver.raised);
    const loweredRow = cache.rowOf(solver.lowered);
    if (solver.job.kernel.single) takeStep<f32>(solver, raisedRow.as<f32>(), loweredRow.as<f32>());
    else takeStep<f64>(solver, raisedRow.as<f64>(), loweredRow.as<f64>());
    solver.problem.iterations++;
    solver.stepsUntilShrinking--;
  }
}

/** Gives one solver a turn. If it ends with a request, the caller must serve that before the next. */
export function advance(job: SmoJob, task: i32, thread: i32): void {
  const solver = job.solvers.at(task);
  solver.wantedNanoseconds = 0;
  let spent: f64 = 0;
  while (spent < job.turnNanoseconds && solver.phase !== FINISHED) {
    if (solver.phase === STEPPING) proceed(solver);
    else if (solver.phase === RESTORING) restore(solver);
    else takeNextProblem(solver);

    spent += 30 + 0.3 * solver.activeCount + solver.wantedNanoseconds;
    if (solver.wantedNanoseconds === 0) continue;
    if (solver.wantedNanoseconds > job.longestOwnRequest) return;
    const length = solver.wantedEnd - solver.wantedStart;
    for (let chunk = 0; chunk * CHUNK_POINTS < length; chunk++) serve(solver, chunk, thread);
    solver.wantedNanoseconds = 0;
  }
}
