// Every linear machine minimises ½|w|² + Σ cᵢ loss(yᵢ - w · xᵢ - b). Newton's method needs a loss with a
// continuous derivative, here called a row's pull:
//
//     pull = clip(shrink(anchor + stiffness × residual, stiffness × ε), lower, upper)
//
// where `shrink` moves its argument towards 0. The squared losses have this form, with stiffness 2 and
// no anchor. The hinge and the ε-insensitive loss are its limit under the augmented Lagrangian method:
// minimise, move each anchor to its pull, stiffen, and repeat. See Yan and Li, "An efficient augmented
// Lagrangian method for support vector machine" (2020).
import { CholeskyJob } from "@ml/core/kernels/solvers/cholesky";
import { Records, Span } from "@ml/core/kernels/span";
import { Rows } from "./rows";

@unmanaged
export class LinearJob {
  rows: Rows;
  machines: Records<LinearMachine>;
  /** Whether targets are ±1, and a row may pull only towards its own side. */
  isClassification: bool;
  isSquared: bool;
  epsilon: f64;
  /** The size of a typical residual at the start. */
  unit: f64;
  /** In the units of the decision values. */
  tolerance: f64;
  maxSteps: i32;
  stepsPerTurn: i32;
  /** Whether to factor the Hessian, and not to use conjugate gradients. */
  isDirect: bool;
  /** Conjugate gradients end when this share of the gradient's length is left. */
  conjugateTolerance: f64;
  /** So many of the first steps are sweeps of coordinate descent. If they fall short, Newton's method goes on from there. */
  sweepCount: i32;
  /** In those sweeps, ρ is this many times the mean |x|². */
  interceptStiffness: f64;
  /** They take the rows in runs of so many neighbours, which memory delivers far sooner than scattered ones. */
  rowsPerRun: i32;
}

/** One problem and its workspace. Arrays over rows are padded to a multiple of 4, with a cost of 0. */
@unmanaged
export class LinearMachine {
  job: LinearJob;
  targets: Span<f64>;
  costs: Span<f64>;
  /** w and then b: the start, and the result. */
  parameters: Span<f64>;
  residuals: Span<f64>;
  /** Set it to 0 to begin. */
  steps: i32;
  finished: bool;
  converged: bool;

  stiffness: f64;
  /** A minimisation is over once a Newton step would move no decision value by more than this. */
  goal: f64;
  anchors: Span<f64>;
  pulls: Span<f64>;
  /** Σ cᵢ pullᵢ xᵢ, which equals w at the optimum. */
  totalPull: Span<f64>;
  /** During coordinate descent: Σβ, the rows that are passed over, and the greatest move of the last sweep, and of the one before they last woke. */
  coefficientSum: f64;
  isAsleep: Span<bool>;
  lastMove: f64;
  moveAtWaking: f64;

  /** Whether each row is on the sloping part of its pull. Only those rows add to the Hessian. */
  isCurved: Span<bool>;
  curvedCount: i32;
  /** The rows that became curved, or ceased to be, in the last step. */
  switchedRows: Span<i32>;
  switchedCount: i32;

  descent: Span<f64>;
  direction: Span<f64>;
  /** How fast each decision value moves along the direction. */
  moves: Span<f64>;

  /** Σ cᵢ xᵢ xᵢᵀ over the curved rows. */
  curvature: Span<f64>;
  cholesky: CholeskyJob;
  scratch: Span<f64>;
}
