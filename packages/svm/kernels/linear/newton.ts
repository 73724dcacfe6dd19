// The finite Newton method of Keerthi and DeCoste (JMLR 6, 2005), inside the outer loop of state.ts.
import { Run } from "@ml/core/kernels/solvers/runs";
import { beginSweeps, sweep } from "./coordinates";
import { solveDirectly, solveIteratively, updateCurvature } from "./direction";
import { searchLine, updatePulls } from "./pulls";
import { LinearJob, LinearMachine } from "./state";

const STIFFENING: f64 = 3;
/** Under a greater mean cost, each step would pass only a row or two. The solver starts softer, and works up to it. */
const MAX_FIRST_COST: f64 = 1000;
/** In the inverse units of a residual. Beyond it, the Hessian would lose too many digits. */
const MAX_STIFFNESS: f64 = 1e6;

function greatestMoveOf(machine: LinearMachine): f64 {
  const moves = machine.moves;
  const count = machine.job.rows.count;
  let greatest = f64x2.splat(0);
  for (let row = 0; row < count; row += 4) {
    const pair = f64x2.pmax(f64x2.abs(moves.vector(row)), f64x2.abs(moves.vector(row + 2)));
    greatest = f64x2.pmax(greatest, pair);
  }
  return max(f64x2.extract_lane(greatest, 0), f64x2.extract_lane(greatest, 1));
}

function advanceResiduals(machine: LinearMachine, distance: f64): void {
  Run.addMultiple(machine.residuals, -distance, machine.moves, (machine.job.rows.count + 3) & -4);
}

function findResiduals(machine: LinearMachine): void {
  machine.residuals.copyFrom(machine.targets, machine.job.rows.count);
  machine.job.rows.multiply(machine.parameters, machine.moves);
  advanceResiduals(machine, 1);
}

function begin(machine: LinearMachine): void {
  const job = machine.job;
  const count = job.rows.count;
  let totalCost: f64 = 0;
  for (let row = 0; row < count; row++) totalCost += machine.costs[row];
  machine.stiffness = (job.isSquared ? 2 : 0.5 / job.unit) * min(1, (MAX_FIRST_COST * count) / totalCost);
  machine.goal = job.isSquared ? job.tolerance : 0.1 * job.unit;
  machine.anchors.clear(count);
  machine.pulls.clear(count);
  machine.isCurved.clear(count);
  machine.curvedCount = 0;
  machine.totalPull.clear(job.rows.stride);
  findResiduals(machine);
  updatePulls(machine);
}

/** Finds the negative gradient, and gives its squared length. */
function findDescent(machine: LinearMachine): f64 {
  const rows = machine.job.rows;
  const descent = machine.descent;
  descent.copyFrom(machine.totalPull, rows.stride);
  for (let column = 0; column < rows.interceptColumn; column++) descent[column] -= machine.parameters[column];
  return Run.dot(descent, descent, rows.stride);
}

/** Gives whether the objective with the present anchors is now at its minimum. */
function takeNewtonStep(machine: LinearMachine): bool {
  const job = machine.job;
  const rows = job.rows;
  const squaredGradient = findDescent(machine);
  if (job.isDirect) solveDirectly(machine);
  else solveIteratively(machine);

  rows.multiply(machine.direction, machine.moves);
  const greatestMove = greatestMoveOf(machine);
  // So near the minimum, a line search would see only rounding.
  const distance = greatestMove <= 1e-3 * job.tolerance ? 1 : searchLine(machine);
  Run.addMultiple(machine.parameters, distance, machine.direction, rows.stride);
  advanceResiduals(machine, distance);
  updatePulls(machine);
  if (greatestMove * max(1, distance) <= machine.goal) return true;
  // A whole step within one quadratic piece lands on the minimum.
  return distance === 1 && machine.switchedCount === 0 && findDescent(machine) <= 1e-20 * squaredGradient;
}

/** How far a decision value is, at worst, from where the unsmoothed loss would have it. */
function violationOf(machine: LinearMachine): f64 {
  let greatest = f64x2.splat(0);
  for (let row = 0; row < machine.job.rows.count; row += 2) {
    const drift = f64x2.abs(f64x2.sub(machine.pulls.vector(row), machine.anchors.vector(row)));
    greatest = f64x2.pmax(greatest, v128.and(drift, f64x2.gt(machine.costs.vector(row), f64x2.splat(0))));
  }
  return max(f64x2.extract_lane(greatest, 0), f64x2.extract_lane(greatest, 1)) / machine.stiffness;
}

function stiffen(machine: LinearMachine, most: f64): void {
  machine.stiffness = min(STIFFENING * machine.stiffness, most);
  if (machine.job.isDirect) updateCurvature(machine);
  updatePulls(machine);
}

/** Gives whether the minimum just found solves the problem, or else sets up the next minimisation. */
function concludeMinimisation(machine: LinearMachine): bool {
  const job = machine.job;
  if (job.isSquared) {
    if (machine.stiffness === 2) return true;
    stiffen(machine, 2);
    return false;
  }
  const violation = violationOf(machine);
  if (violation <= job.tolerance && machine.goal <= job.tolerance) return true;
  machine.goal = max(job.tolerance, min(machine.goal, 0.1 * violation));
  machine.anchors.copyFrom(machine.pulls, job.rows.count);
  stiffen(machine, MAX_STIFFNESS / job.unit);
  return false;
}

/** Gives whether the problem is solved. */
function takeStep(machine: LinearMachine): bool {
  const job = machine.job;
  if (machine.steps < job.sweepCount) {
    if (machine.steps === 0) beginSweeps(machine);
    return sweep(machine);
  }
  if (machine.steps === job.sweepCount) begin(machine);
  return takeNewtonStep(machine) && concludeMinimisation(machine);
}

/** Gives one machine a turn of a few steps. */
export function descend(job: LinearJob, task: i32): void {
  const machine = job.machines.at(task);
  for (let step = 0; step < job.stepsPerTurn && !machine.finished; step++) {
    machine.converged = takeStep(machine);
    machine.steps++;
    machine.finished = machine.converged || machine.steps >= job.maxSteps;
    if (machine.finished && machine.steps <= job.sweepCount) findResiduals(machine);
  }
}
