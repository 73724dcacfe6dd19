// Runs the solver of kernels/linear, whose state.ts states the problem.
import { type Arena, type Span, UNCLEARED, withArena } from "@ml/core/authoring";
import {
  CholeskyJob,
  descend,
  LinearJob,
  LinearMachine,
  OUTER_ROWS,
  type Rows,
} from "../generated/linearMachine.js";
import { padToFour } from "./rows.js";

const TURN_NANOSECONDS = 100_000;

export interface LinearSetting {
  readonly rows: Rows;
  readonly cellsPerRow: number;
  readonly isClassification: boolean;
  readonly isSquared: boolean;
  readonly epsilon: number;
  /** The size of a typical target. */
  readonly unit: number;
  readonly tolerance: number;
  readonly maxSteps: number;
}

/** A solver's arrays. They are lent for one call. */
export interface Workspace {
  readonly targets: Span<Float64Array>;
  readonly costs: Span<Float64Array>;
  /** w and then b. They start at 0. */
  readonly parameters: Span<Float64Array>;
  readonly residuals: Span<Float64Array>;
}

export interface LinearProblems {
  readonly count: number;
  /** Writes a problem's targets and costs, and any start. */
  pose(problem: number, workspace: Workspace): void;
  keep(problem: number, workspace: Workspace, outcome: { steps: number; converged: boolean }): void;
  /** Hears between turns of how many problems are done, and of the steps of the next. It may throw. */
  onTurn(done: number, steps: number): void;
}

/** Sweeps suit rows that are nearly at right angles: few ones, or sparse ones unless each column is shared by very many. */
function sweepCountFor({ rows, isSquared }: LinearSetting, isDirect: boolean): number {
  if (rows.stride > Math.max(rows.count, 64)) return 300;
  if (!rows.isSparse || isDirect) return 0;
  if (rows.count < 10 * rows.stride) return isSquared ? 50 : 300;
  return isSquared ? 0 : 20;
}

/**
 * Factoring the Hessian costs width³, and beats conjugate gradients up to a width that is greater where
 * the Hessian is ill-conditioned: under the unsquared losses, and with few rows.
 */
function chooseMethod(job: LinearJob, setting: LinearSetting): void {
  const { stride, count, isSparse } = setting.rows;
  const isStiff = !setting.isSquared || count < 4 * stride;
  job.isDirect = stride <= (!isStiff ? 128 : isSparse ? 400 : 1000);
  job.conjugateTolerance = isStiff && !isSparse ? 1e-3 : 0.05;
  job.sweepCount = sweepCountFor(setting, job.isDirect);
  // Rows that are not centred can stand in for the intercept, which must then be stiffer to settle.
  job.interceptStiffness = Math.max(1 / count, isSparse ? 0.01 : 0);
  job.rowsPerRun = isSparse ? Math.min(32, Math.ceil(count / 2048)) : 1;
}

function allocateWorkspace(arena: Arena, machine: LinearMachine, job: LinearJob, rows: Rows): Workspace {
  const length = padToFour(rows.count);
  const size = rows.stride;
  const squareLength = job.isDirect ? size * size : 0;
  const scratchLength = job.isDirect ? OUTER_ROWS * (2 * size + 1) : 4 * size;
  // One allocation, since a small fit would notice a dozen.
  const numbers = arena.allocate(Float64Array, 6 * length + 6 * size + 2 * squareLength);
  const flags = arena.allocate(Uint8Array, length);
  let used = 0;
  function take(count: number): Span<Float64Array> {
    used += count;
    return numbers.from(used - count, count);
  }
  const workspace = {
    targets: take(length),
    costs: take(length),
    residuals: take(length),
    parameters: take(size),
  };
  // Field by field: `Object.assign` takes a slow path through setters.
  machine.job = job;
  machine.targets = workspace.targets;
  machine.costs = workspace.costs;
  machine.residuals = workspace.residuals;
  machine.parameters = workspace.parameters;
  machine.anchors = take(length);
  machine.pulls = take(length);
  machine.moves = take(length);
  machine.totalPull = take(size);
  machine.descent = take(size);
  machine.direction = take(size);
  machine.curvature = take(squareLength);
  machine.scratch = arena.allocate(Float64Array, scratchLength, UNCLEARED);
  machine.cholesky = arena.struct(CholeskyJob, {
    panels: take(squareLength),
    size,
    reciprocals: take(size),
    pivotFloors: take(size),
  });
  machine.isCurved = flags;
  machine.isAsleep = flags;
  machine.switchedRows = arena.allocate(Int32Array, length + 1, UNCLEARED);
  return workspace;
}

/** One thread's machine, and the problem that it is on, or -1. */
interface Lane {
  readonly machine: LinearMachine;
  readonly workspace: Workspace;
  problem: number;
}

function begin(lane: Lane, problem: number, problems: LinearProblems): void {
  lane.problem = problem;
  lane.machine.steps = 0;
  lane.machine.finished = false;
  lane.workspace.parameters.view.fill(0);
  problems.pose(problem, lane.workspace);
}

/** Gives whether the lane had a finished problem to hand in. */
function collect(lane: Lane, problems: LinearProblems): boolean {
  if (lane.problem < 0 || !lane.machine.finished) return false;
  problems.keep(lane.problem, lane.workspace, lane.machine);
  lane.problem = -1;
  return true;
}

/** Solves problems on the same rows, one on each thread at a time. */
export function solveLinear(setting: LinearSetting, problems: LinearProblems): void {
  withArena((arena) => {
    const { rows } = setting;
    const stepNanoseconds = rows.count * (10 + setting.cellsPerRow * (rows.isSparse ? 3 : 1));
    const stepsPerTurn = Math.ceil(TURN_NANOSECONDS / stepNanoseconds);
    const laneCount = stepsPerTurn > 10 ? 1 : Math.min(arena.threadCount, problems.count);
    const machines = arena.records(LinearMachine, laneCount);
    const job = arena.struct(LinearJob, setting);
    job.machines = machines;
    job.stepsPerTurn = stepsPerTurn;
    chooseMethod(job, setting);
    const lanes: Lane[] = [];
    for (let lane = 0; lane < laneCount; lane++) {
      const machine = machines.at(lane);
      lanes.push({ machine, workspace: allocateWorkspace(arena, machine, job, rows), problem: -1 });
    }

    for (let next = 0, done = 0; done < problems.count; ) {
      for (let lane = 0; lane < laneCount && next < problems.count; lane++)
        if (lanes[lane].problem < 0) begin(lanes[lane], next++, problems);
      arena.run(descend, job, { tasks: laneCount, nanoseconds: laneCount * stepsPerTurn * stepNanoseconds });
      for (let lane = 0; lane < laneCount; lane++) done += Number(collect(lanes[lane], problems));
      problems.onTurn(done, lanes[0].machine.steps);
    }
  });
}
