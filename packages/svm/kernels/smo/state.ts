// Classification, regression and the one-class machine all have this dual, with one variable for a row:
//
//     minimise ½ βᵀKβ - yᵀβ + ε Σ|βᵢ|   such that   lowerᵢ ≤ βᵢ ≤ upperᵢ and Σβᵢ stays as it starts.
//
// The residuals r = y - Kβ are the negative gradient of its smooth part.
import { Records, Span } from "@ml/core/kernels/span";
import { KernelFunction } from "../similarity/kernelFunction";
import { RowCache } from "./cache";

/** A dual problem, which is solved in place. It is padded to `POINT_MULTIPLE` with variables fixed at 0. */
@unmanaged
export class Problem {
  size: i32;
  /** The row of each variable. */
  rows: Span<i32>;
  lower: Span<f64>;
  upper: Span<f64>;
  coefficients: Span<f64>;
  residuals: Span<f64>;
  maxIterations: f64;

  intercept: f64;
  iterations: f64;
  converged: bool;
}

/** What one shrinking set aside, and the coefficients of those that stayed, as they then were. */
@unmanaged
export class Stage {
  start: i32;
  end: i32;
  variables: Span<i32>;
  coefficients: Span<f64>;
}

/** Each shrinking leaves at most three quarters, so there cannot be more. */
export const MAX_STAGES: i32 = 80;

/** What a solver does next. */
export const IDLE: i32 = 0;
export const STEPPING: i32 = 1;
export const RESTORING: i32 = 2;
export const FINISHED: i32 = 3;

/** The workspace for one problem at a time. Variables are kept in places, with the active ones first. */
@unmanaged
export class Solver {
  job: SmoJob;
  problem: Problem;
  phase: i32;
  cache: RowCache;
  activeCount: i32;

  variables: Span<i32>;
  points: Span<u8>;
  residuals: Span<f64>;
  halfDiagonal: Span<f64>;
  /** r + raiseOffset is how fast the objective falls as β rises: ±ε, or -∞ at the upper bound. */
  raiseOffsets: Span<f64>;
  /** r + lowerOffset is how fast it rises as β falls: ±ε, or ∞ at the lower bound. */
  lowerOffsets: Span<f64>;

  /** The places of the working pair: one to raise, and one to lower by as much. */
  raised: i32;
  lowered: i32;
  /** The greatest r + raiseOffset, and by how much the least r + lowerOffset is below it. At the optimum it is not. */
  highest: f64;
  violation: f64;
  /** The violation at which the variables set aside are brought back. */
  goal: f64;

  stages: Records<Stage>;
  stageCount: i32;
  stepsUntilShrinking: i32;
  sources: Span<i32>;
  destinations: Span<i32>;

  /** Kernel values that are wanted for the places from `wantedStart` to `wantedEnd`; see requests.ts. */
  wantedStart: i32;
  wantedEnd: i32;
  wantedRow: Span<f64>;
  wantedValues: Span<u8>;
  changedRows: Span<i32>;
  changes: Span<f64>;
  changeCount: i32;
  /** A rough time for the request. */
  wantedNanoseconds: f64;

  @inline rowAt(place: i32): Span<f64> {
    return this.job.rows.from(this.problem.rows[this.variables[place]] * this.job.kernel.width);
  }

  updateOffsets(place: i32): void {
    const problem = this.problem;
    const variable = this.variables[place];
    const coefficient = problem.coefficients[variable];
    const epsilon = this.job.epsilon;
    const whenRaised = coefficient < 0 ? epsilon : -epsilon;
    const whenLowered = coefficient > 0 ? -epsilon : epsilon;
    this.raiseOffsets[place] = coefficient < problem.upper[variable] ? whenRaised : -Infinity;
    this.lowerOffsets[place] = coefficient > problem.lower[variable] ? whenLowered : Infinity;
  }
}

@unmanaged
export class SmoJob {
  /** The next problem that a solver may take. It is first, since it is claimed by its address. */
  nextProblem: i32;
  problemCount: i32;
  problems: Records<Problem>;
  solvers: Records<Solver>;

  kernel: KernelFunction;
  rows: Span<f64>;
  epsilon: f64;
  tolerance: f64;
  shrinking: bool;

  /** A rough time for one kernel value. */
  valueNanoseconds: f64;
  /** Roughly how long a solver works before it returns. */
  turnNanoseconds: f64;
  /** A request that would take longer is left to the caller, who spreads it over the threads. */
  longestOwnRequest: f64;
  /** For each thread. */
  scratch: Span<f64>;
}
