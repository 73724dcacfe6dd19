// Runs the solver of kernels/smo, whose state.ts states the problem.
import { type Arena, type Records, type Span, UNCLEARED, withArena } from "@ml/core/authoring";
import {
  advance,
  CHUNK_POINTS,
  FINISHED,
  MAX_STAGES,
  Problem,
  RowCache,
  SmoJob,
  Solver,
  Stage,
  serve,
} from "../generated/kernelMachine.js";
import {
  bytesPerPoint,
  bytesPerValue,
  padPoints,
  type Similarity,
  scratchLength,
  uploadKernel,
  valueNanoseconds,
} from "./kernelFunction.js";

/** Turns start short, since V8 optimises a kernel only between calls. */
const FIRST_TURN_NANOSECONDS = 100_000;
const LONGEST_TURN_NANOSECONDS = 10_000_000;
const NANOSECONDS_WORTH_SPREADING = 8_000;
/** A rough time for each pair of variables, in solving a problem. */
const NANOSECONDS_PER_PAIR = 2;

/** A problem's arrays, all zero at first and padded. The solver overwrites the coefficients and residuals. */
export class Dual {
  readonly rows: Span<Int32Array>;
  readonly lower: Span<Float64Array>;
  readonly upper: Span<Float64Array>;
  readonly coefficients: Span<Float64Array>;
  readonly residuals: Span<Float64Array>;
  /** Those four, one after another. */
  readonly #numbers: Span<Float64Array>;
  intercept = 0;
  iterations = 0;
  converged = false;

  constructor(
    arena: Arena,
    readonly size: number,
    readonly maxIterations: number,
  ) {
    const padded = padPoints(size);
    const numbers = arena.allocate(Float64Array, 4 * padded);
    this.#numbers = numbers;
    this.rows = arena.allocate(Int32Array, padded);
    this.lower = numbers.from(0, padded);
    this.upper = numbers.from(padded, padded);
    this.coefficients = numbers.from(2 * padded, padded);
    this.residuals = numbers.from(3 * padded, padded);
  }

  copyOut(): SolvedDual {
    const { size, intercept } = this;
    const padded = this.lower.length;
    const numbers = this.#numbers.view.slice();
    const part = (place: number) => numbers.subarray(place * padded, place * padded + size);
    const rows = this.rows.view.slice(0, size);
    return {
      size,
      intercept,
      rows,
      lower: part(0),
      upper: part(1),
      coefficients: part(2),
      residuals: part(3),
    };
  }
}

/** A solved problem, outside the arena. */
export interface SolvedDual
  extends Readonly<Record<"lower" | "upper" | "coefficients" | "residuals", Float64Array>> {
  readonly size: number;
  readonly rows: Int32Array;
  readonly intercept: number;
}

/** What all the problems of a fit share. */
export interface DualSetting {
  /** Scaled rows. */
  readonly cells: Span<Float64Array>;
  readonly width: number;
  readonly similarity: Similarity;
  readonly epsilon: number;
  readonly tolerance: number;
  readonly shrinking: boolean;
  readonly cacheBytes: number;
}

function allocateSolver(
  arena: Arena,
  solver: Solver,
  setting: DualSetting,
  size: number,
  budget: number,
): void {
  const { width, similarity } = setting;
  const rowBytes = size * bytesPerValue(similarity);
  const byteLength = Math.max(2 * rowBytes, Math.min(size * rowBytes, Math.floor(budget)));
  const integers = (length = size) => arena.allocate(Int32Array, length, UNCLEARED);
  const doubles = (length = size) => arena.allocate(Float64Array, length, UNCLEARED);
  const stages = arena.records(Stage, MAX_STAGES, UNCLEARED);
  // Stages shrink by a quarter at least, so together they list at most three times the variables.
  Object.assign(stages.at(0), { variables: integers(3 * size), coefficients: doubles(3 * size) });
  Object.assign(solver, {
    stages,
    variables: integers(),
    points: arena.allocate(Uint8Array, size * bytesPerPoint(similarity, width), UNCLEARED),
    residuals: doubles(),
    halfDiagonal: doubles(),
    raiseOffsets: doubles(),
    lowerOffsets: doubles(),
    sources: integers(),
    destinations: integers(),
    changedRows: integers(),
    changes: doubles(),
    cache: arena.struct(RowCache, {
      slotOfPlace: integers(),
      placeOfSlot: integers(),
      spares: integers(),
      wasRead: arena.allocate(Uint8Array, size, UNCLEARED),
      memory: arena.allocate(Uint8Array, byteLength, UNCLEARED),
      byteLength,
      bytesBeforeReuse: Math.min(byteLength, 2 ** 18 * (8 + width)),
    }),
  } satisfies Partial<Solver>);
}

function uploadProblems(arena: Arena, duals: readonly Dual[]): Records<Problem> {
  const problems = arena.records(Problem, duals.length);
  for (const [
    index,
    { size, rows, lower, upper, coefficients, residuals, maxIterations },
  ] of duals.entries()) {
    const fields = { size: padPoints(size), rows, lower, upper, coefficients, residuals, maxIterations };
    Object.assign(problems.at(index), fields satisfies Partial<Problem>);
  }
  return problems;
}

/** Gives the solvers turns until all have finished. The threads take a solver each, or help the last one. */
function runSolvers(
  arena: Arena,
  job: SmoJob,
  solvers: Solver[],
  nanoseconds: number,
  onTurn: () => void,
): void {
  let running = solvers;
  let turn = FIRST_TURN_NANOSECONDS;
  let sinceReport = Infinity;
  while (running.length > 0) {
    const isAlone = running.length === 1;
    // Even on one thread, a request longer than a turn is better served in many calls.
    job.longestOwnRequest = isAlone && arena.threadCount > 1 ? NANOSECONDS_WORTH_SPREADING : turn;
    job.turnNanoseconds = turn;
    arena.run(advance, job, {
      tasks: solvers.length,
      nanoseconds: isAlone ? 0 : Math.min(nanoseconds, 4 * turn),
    });

    for (const solver of running) {
      const wanted = solver.wantedNanoseconds;
      sinceReport += wanted || turn;
      if (wanted === 0) continue;
      const tasks = Math.ceil((solver.wantedEnd - solver.wantedStart) / CHUNK_POINTS);
      arena.run(serve, solver, { tasks, nanoseconds: wanted });
    }
    running = running.filter((solver) => solver.phase !== FINISHED);
    turn = Math.min(LONGEST_TURN_NANOSECONDS, 1.5 * turn);
    if (sinceReport < LONGEST_TURN_NANOSECONDS) continue;
    sinceReport = 0;
    onTurn();
  }
}

/** Solves the problems, several at a time. `onTurn` hears now and then of the first one's steps, and may throw. */
export function solveDuals(
  setting: DualSetting,
  duals: readonly Dual[],
  onTurn: (steps: number) => void,
): void {
  if (duals.length === 0) return;
  withArena((arena) => {
    const { cells, width, similarity, epsilon, tolerance, shrinking, cacheBytes } = setting;
    const size = padPoints(duals.reduce((most, dual) => Math.max(most, dual.size), 0));
    const nanoseconds = NANOSECONDS_PER_PAIR * duals.length * size ** 2;
    const solverCount = nanoseconds > FIRST_TURN_NANOSECONDS ? Math.min(arena.threadCount, duals.length) : 1;
    const problems = uploadProblems(arena, duals);
    const records = arena.records(Solver, solverCount);
    const job = arena.struct(SmoJob, {
      problems,
      problemCount: duals.length,
      solvers: records,
      kernel: uploadKernel(arena, similarity, width),
      rows: cells,
      epsilon,
      tolerance,
      shrinking,
      valueNanoseconds: valueNanoseconds(similarity, width),
      scratch: arena.allocate(Float64Array, arena.threadCount * scratchLength(width), UNCLEARED),
    });
    const solvers = Array.from({ length: solverCount }, (_, index) =>
      Object.assign(records.at(index), { job }),
    );
    for (const solver of solvers) allocateSolver(arena, solver, setting, size, cacheBytes / solverCount);

    runSolvers(arena, job, solvers, nanoseconds, () => onTurn(problems.at(0).iterations));
    for (const [index, dual] of duals.entries()) {
      const { intercept, iterations, converged } = problems.at(index);
      Object.assign(dual, { intercept, iterations, converged });
    }
  });
}
