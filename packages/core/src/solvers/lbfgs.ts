// Limited-memory BFGS (Nocedal and Wright, Numerical Optimization, chapter 7), with a preconditioner.
import { evaluate, type Objective, searchLine } from "./lineSearch.js";
import { addMultiple, dot } from "./vectors.js";

/** Gives M⁻¹v, for a positive definite M that is near the Hessian. It must not change v. */
export type Preconditioner = (vector: Float64Array) => Float64Array;

/** Where L-BFGS stands before a step. */
export interface LbfgsProgress {
  readonly iterations: number;
  readonly value: number;
  /** √(gᵀH⁻¹g). Half its square estimates how far the value is above the minimum. */
  readonly decrement: number;
}

/** When L-BFGS stops, and how much it remembers. */
export interface LbfgsOptions {
  /** It has converged when the decrement is no more than this. */
  readonly tol: number;
  readonly maxIter: number;
  /** How many steps to remember. */
  readonly memory?: number;
  /** Called before each step, when the current point was the last evaluated. It may give a new preconditioner. */
  readonly beforeStep?: (progress: LbfgsProgress) => Preconditioner | undefined;
}

/** Where L-BFGS ended. */
export interface LbfgsResult extends LbfgsProgress {
  readonly point: Float64Array;
  readonly converged: boolean;
}

/** A step s, the change y that it made in the gradient, M⁻¹y, and s·y. */
interface Secant {
  readonly step: Float64Array;
  readonly change: Float64Array;
  readonly preconditionedChange: Float64Array;
  readonly curvature: number;
}

const difference = (a: Float64Array, b: Float64Array) => addMultiple(a.slice(), -1, b);

/** H⁻¹g by the two-loop recursion. M⁻¹ is linear, so it need not be applied again between the loops. */
function newtonEstimate(
  secants: readonly Secant[],
  gradient: Float64Array,
  preconditioned: Float64Array,
): Float64Array {
  const estimate = preconditioned.slice();
  const newest = secants.at(-1);
  if (!newest) return estimate;
  const rest = gradient.slice();
  const shares = new Float64Array(secants.length);
  for (let age = secants.length - 1; age >= 0; age--) {
    shares[age] = dot(secants[age].step, rest) / secants[age].curvature;
    addMultiple(rest, -shares[age], secants[age].change);
    addMultiple(estimate, -shares[age], secants[age].preconditionedChange);
  }
  const scale = newest.curvature / dot(newest.change, newest.preconditionedChange);
  for (let place = 0; place < estimate.length; place++) estimate[place] *= scale;
  for (const [age, { step, change, curvature }] of secants.entries()) {
    addMultiple(estimate, shares[age] - dot(change, estimate) / curvature, step);
  }
  return estimate;
}

/** Minimises a smooth function. It sees only values and gradients, so the data may be stored in any way. */
export function lbfgs(objective: Objective, start: Float64Array, options: LbfgsOptions): LbfgsResult {
  const { tol, maxIter, memory = 10, beforeStep } = options;
  let precondition: Preconditioner = (vector) => vector;
  let secants: Secant[] = [];
  let current = evaluate(objective, start);
  let preconditioned = current.gradient;
  for (let iterations = 0; ; iterations++) {
    const { point, value, gradient } = current;
    let ascent = newtonEstimate(secants, gradient, preconditioned);
    const progress = { iterations, value, decrement: Math.sqrt(Math.abs(dot(gradient, ascent))) };
    // So short a last step needs no checking.
    if (progress.decrement <= tol) return { ...progress, point: difference(point, ascent), converged: true };
    if (iterations === maxIter) return { ...progress, point, converged: false };

    const renewed = beforeStep?.(progress);
    if (renewed) {
      [precondition, secants] = [renewed, []];
      preconditioned = precondition(gradient);
      ascent = preconditioned;
    }
    const next = searchLine(objective, current, ascent);
    if (!next) return { ...progress, point, converged: false };

    const nextPreconditioned = precondition(next.gradient);
    const step = difference(next.point, point);
    const change = difference(next.gradient, gradient);
    const preconditionedChange = difference(nextPreconditioned, preconditioned);
    const curvature = dot(step, change);
    if (curvature > 0) secants.push({ step, change, preconditionedChange, curvature });
    if (secants.length > memory) secants.shift();
    [current, preconditioned] = [next, nextPreconditioned];
  }
}
