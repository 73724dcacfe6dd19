// Runs the solver of kernels/linear, whose state.ts states the problem.
import { type Arena, type Span, withArena } from "@ml/core/authoring";
import {
  CholeskyJob,
  type DenseRows,
  descend,
  LinearJob,
  LinearMachine,
  OUTER_ROWS,
} from "../generated/linearMachine.js";
import { padToFour } from "./rows.js";

const TURN_NANOSECONDS = 100_000;

export interface LinearSetting {
  readonly rows: DenseRows;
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

/**
 * Factoring the Hessian costs width³, and beats conjugate gradients up to a width that is greater where
 * the Hessian is ill-conditioned: under the unsquared losses, and with few rows.
 */
function chooseMethod({ rows, isSquared }: LinearSetting): Partial<LinearJob> {
  const isWide = rows.stride > Math.max(rows.count, 64);
  const isStiff = !isSquared || rows.count < 4 * rows.stride;
  return {
    sweepCount: isWide ? 300 : 0,
    isDirect: rows.stride <= (isStiff ? 1000 : 128),
    conjugateTolerance: isStiff ? 1e-3 : 0.05,
  };
}

function allocateWorkspace(arena: Arena, machine: LinearMachine, job: LinearJob, rows: DenseRows): Workspace {
  const length = padToFour(rows.count);
  const size = rows.stride;
  const squareLength = job.isDirect ? size * size : 0;
  const scratchLength = job.isDirect ? OUTER_ROWS * (2 * size + 1) : 3 * size;
  // One allocation, since a small fit would notice a dozen.
  const numbers = arena.allocate(Float64Array, 6 * length + 6 * size + 2 * squareLength + scratchLength);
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
  Object.assign(machine, workspace, {
    job,
    anchors: take(length),
    pulls: take(length),
    moves: take(length),
    totalPull: take(size),
    descent: take(size),
    direction: take(size),
    curvature: take(squareLength),
    scratch: take(scratchLength),
    cholesky: arena.struct(CholeskyJob, {
      panels: take(squareLength),
      size,
      reciprocals: take(size),
      pivotFloors: take(size),
    }),
    isCurved: arena.allocate(Uint8Array, length),
    switchedRows: arena.allocate(Int32Array, length + 1, { cleared: false }),
  } satisfies Partial<LinearMachine>);
  return workspace;
}

/** Solves problems on the same rows, one on each thread at a time. */
export function solveLinear(setting: LinearSetting, problems: LinearProblems): void {
  withArena((arena) => {
    const { rows } = setting;
    const stepNanoseconds = rows.count * (10 + rows.stride);
    const stepsPerTurn = Math.ceil(TURN_NANOSECONDS / stepNanoseconds);
    const laneCount = stepsPerTurn > 10 ? 1 : Math.min(arena.threadCount, problems.count);
    const machines = arena.records(LinearMachine, laneCount);
    const job = arena.struct(LinearJob, setting);
    Object.assign(job, { machines, stepsPerTurn }, chooseMethod(setting));
    const lanes = [];
    for (let lane = 0; lane < laneCount; lane++) {
      const machine = machines.at(lane);
      lanes.push({ machine, workspace: allocateWorkspace(arena, machine, job, rows), problem: -1 });
    }

    for (let next = 0, done = 0; done < problems.count; ) {
      for (const lane of lanes) {
        if (lane.problem >= 0 || next === problems.count) continue;
        lane.problem = next++;
        lane.machine.steps = 0;
        lane.machine.finished = false;
        lane.workspace.parameters.view.fill(0);
        problems.pose(lane.problem, lane.workspace);
      }
      arena.run(descend, job, { tasks: laneCount, nanoseconds: laneCount * stepsPerTurn * stepNanoseconds });
      for (const lane of lanes) {
        if (lane.problem < 0 || !lane.machine.finished) continue;
        problems.keep(lane.problem, lane.workspace, lane.machine);
        lane.problem = -1;
        done++;
      }
      problems.onTurn(done, lanes[0].machine.steps);
    }
  });
}
