// The decision values that a two-class machine would give its training rows if it had not seen them.
//
// Leaving out a row that is no support vector changes nothing, so its value is known already. A sample
// of the support vectors is really left out, by going on from the solution, which takes few steps. The
// others are taken to fall back as far as a sampled one of their kind did.
import type { Arena } from "@ml/core/authoring";
import { Dual, type SolvedDual } from "./dualSolver.js";

/** At most one support vector in so many is left out at a time. */
const LEAST_SPACING = 6;
const MOST_PROBES = 128;
/** Rows farther than this from the margin are taken to stay on their side of it. */
const BAND = 0.5;
/** Up to this size, every row may move. */
const SMALL_PROBLEM = 256;
/** A row whose target is moved this far to the wrong side has the coefficient 0, as if it were absent. */
const EXILE = 1e6;

export const PROBE_TOLERANCE = 0.1;

/** The solved problem with some support vectors left out. They are its first variables. */
export interface Probe {
  readonly leftOut: readonly number[];
  /** Which variable of the solved problem each of the probe's is. */
  readonly variables: readonly number[];
  readonly dual: Dual;
}

/** The target of a variable, ±1. */
export function signOf(upper: Float64Array, variable: number): number {
  return upper[variable] > 0 ? 1 : -1;
}

/** The support vectors, but for one that is all of its class. Each class's variables are together, so that one is at an end. */
function removableVariables(solved: SolvedDual): number[] {
  const { coefficients, upper } = solved;
  const removable: number[] = [];
  for (let variable = 0; variable < solved.size; variable++) {
    const inward = Math.max(1, Math.min(solved.size - 2, variable));
    const isAlone = solved.size === 2 || signOf(upper, inward) !== signOf(upper, variable);
    if (coefficients[variable] !== 0 && !isAlone) removable.push(variable);
  }
  return removable;
}

function movableVariables(solved: SolvedDual): number[] {
  const { residuals } = solved;
  const band = solved.size <= SMALL_PROBLEM ? Infinity : BAND;
  const movable: number[] = [];
  for (let variable = 0; variable < solved.size; variable++) {
    if (Math.abs(residuals[variable] - solved.intercept) < band) movable.push(variable);
  }
  return movable;
}

function pick<Values extends Int32Array | Float64Array>(
  from: Values,
  places: readonly number[],
  into: Values,
): void {
  for (let place = 0; place < places.length; place++) into[place] = from[places[place]];
}

function leaveOut(arena: Arena, solved: SolvedDual, leftOut: number[], movable: readonly number[]): Probe {
  const isLeftOut = new Set(leftOut);
  const variables = leftOut.concat(movable.filter((variable) => !isLeftOut.has(variable)));
  const dual = new Dual(arena, variables.length, 100 + 20 * leftOut.length);
  pick(solved.rows, variables, dual.rows.view);
  pick(solved.lower, variables, dual.lower.view);
  pick(solved.upper, variables, dual.upper.view);
  pick(solved.coefficients, variables, dual.coefficients.view);
  pick(solved.residuals, variables, dual.residuals.view);
  for (let place = 0; place < leftOut.length; place++) {
    dual.residuals.view[place] -= EXILE * signOf(dual.upper.view, place);
  }
  return { leftOut, variables, dual };
}

/** The problems to solve for `heldOutDecisions`. Together they leave out at least `fewest` support vectors. */
export function planProbes(arena: Arena, solved: SolvedDual, fewest: number): Probe[] {
  const removable = removableVariables(solved);
  const movable = movableVariables(solved);
  const spacing = Math.max(LEAST_SPACING, Math.ceil(removable.length / MOST_PROBES));
  const probes: Probe[] = [];
  for (let round = 0, count = 0; count < Math.min(fewest, removable.length); round++) {
    const leftOut = removable.filter((_, place) => place % spacing === round);
    probes.push(leaveOut(arena, solved, leftOut, movable));
    count += leftOut.length;
  }
  return probes;
}

/**
 * How far the margin of each row that was left out fell. The drift of the rows that stayed is taken off:
 * under a small C, leaving out many rows at once moves the intercept as leaving out one would not.
 */
function fallsIn({ leftOut, variables, dual }: Probe, solved: SolvedDual): number[] {
  const { residuals: before, upper } = solved;
  const after = dual.residuals.view;
  const growthAt = (place: number) =>
    after[place] - dual.intercept - (before[variables[place]] - solved.intercept);
  let drift = 0;
  for (let place = leftOut.length; place < dual.size; place++) {
    drift += growthAt(place) / (dual.size - leftOut.length);
  }
  return leftOut.map((variable, place) => signOf(upper, variable) * (growthAt(place) - drift) + EXILE);
}

export function heldOutDecisions(solved: SolvedDual, probes: readonly Probe[]): Float64Array {
  const { lower, upper, coefficients, residuals } = solved;
  const isAtBound = (variable: number) =>
    Number(coefficients[variable] === lower[variable] + upper[variable]);

  // How far the margins fell, for free support vectors and for those at the bound.
  const falls: number[][] = [[], []];
  const knownFalls = new Map<number, number>();
  for (const probe of probes) {
    // With no row left to hold it, the intercept follows the exiles, and the probe says nothing.
    if (!(Math.abs(probe.dual.intercept - solved.intercept) < EXILE / 4)) continue;
    for (const [place, fall] of fallsIn(probe, solved).entries()) {
      const variable = probe.leftOut[place];
      falls[isAtBound(variable)].push(fall);
      knownFalls.set(variable, fall);
    }
  }

  const decisions = new Float64Array(solved.size);
  const turns = [0, 0];
  for (let variable = 0; variable < solved.size; variable++) {
    const sign = signOf(upper, variable);
    decisions[variable] = sign - residuals[variable] + solved.intercept;
    if (coefficients[variable] === 0 || knownFalls.size === 0) continue;
    const kind = isAtBound(variable);
    const donors = falls[kind].length > 0 ? falls[kind] : falls[1 - kind];
    decisions[variable] -= sign * (knownFalls.get(variable) ?? donors[turns[kind]++ % donors.length]);
  }
  return decisions;
}
