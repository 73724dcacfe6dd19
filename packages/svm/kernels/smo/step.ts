// One step of sequential minimal optimisation, with the second-order choice of the pair from Fan, Chen
// and Lin, "Working set selection using second order information for training SVM" (JMLR 6, 2005).
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";
import { Values } from "../similarity/kernelFunction";
import { NONE } from "./cache";
import { Solver } from "./state";

/** Stands in for a curvature that is not positive, as between equal rows or with the sigmoid kernel. */
const LEAST_CURVATURE: f64 = 1e-12;

/** The scans test this many places at once, and look at them one by one only if one is the best so far. */
const BLOCK: i32 = 8;

class Scan {
  /** Moves two residuals, and gives their slopes for raising. */
  @inline static move<T>(
    residuals: Span<f64>,
    offsets: Span<f64>,
    raisedRow: Span<T>,
    loweredRow: Span<T>,
    step: v128,
    place: i32,
  ): v128 {
    const difference = f64x2.sub(Values.pair<T>(loweredRow, place), Values.pair<T>(raisedRow, place));
    const moved = Vector.line(residuals.vector(place), step, difference);
    residuals.setVector(place, moved);
    return f64x2.add(moved, offsets.vector(place));
  }

  @inline static gaps(highest: v128, residuals: Span<f64>, offsets: Span<f64>, place: i32): v128 {
    const slopes = f64x2.add(residuals.vector(place), offsets.vector(place));
    return f64x2.pmax(f64x2.sub(highest, slopes), f64x2.splat(0));
  }

  /** Whether gap² / curvature > best, without the division. */
  @inline static beats<T>(
    best: v128,
    gaps: v128,
    ownHalf: v128,
    halves: Span<f64>,
    row: Span<T>,
    place: i32,
  ): v128 {
    const curvatures = f64x2.sub(f64x2.add(ownHalf, halves.vector(place)), Values.pair<T>(row, place));
    return f64x2.gt(f64x2.mul(gaps, gaps), f64x2.mul(best, curvatures));
  }

  @inline static greatest(a: v128, b: v128, c: v128, d: v128): v128 {
    return f64x2.pmax(f64x2.pmax(a, b), f64x2.pmax(c, d));
  }

  @inline static findRaised(solver: Solver, start: i32, end: i32): void {
    for (let place = start; place < end; place++) {
      const slope = solver.residuals[place] + solver.raiseOffsets[place];
      if (slope > solver.highest) {
        solver.highest = slope;
        solver.raised = place;
      }
    }
  }

  @inline static forgetPair(solver: Solver): void {
    solver.highest = -Infinity;
    solver.raised = NONE;
    solver.lowered = NONE;
  }
}

/** The variable to raise is the one along which the objective falls fastest. */
export function chooseRaised(solver: Solver): void {
  Scan.forgetPair(solver);
  Scan.findRaised(solver, 0, solver.activeCount);
}

/** Its partner is the one with which an unclipped step would gain most: gap² / (Kᵢᵢ + Kⱼⱼ - 2 Kᵢⱼ). */
export function chooseLowered<T>(solver: Solver, raisedRow: Span<T>): void {
  const count = solver.activeCount;
  const highest = f64x2.splat(solver.highest);
  const ownHalf = f64x2.splat(solver.halfDiagonal[solver.raised] + LEAST_CURVATURE);
  const allResiduals = solver.residuals;
  const allOffsets = solver.lowerOffsets;
  const allHalves = solver.halfDiagonal;
  let widest = f64x2.splat(0);
  let best = f64x2.splat(0);
  let start = 0;
  do {
    const residuals = allResiduals.from(start);
    const offsets = allOffsets.from(start);
    const halves = allHalves.from(start);
    const row = raisedRow.from(start);
    const a = Scan.gaps(highest, residuals, offsets, 0);
    const b = Scan.gaps(highest, residuals, offsets, 2);
    const c = Scan.gaps(highest, residuals, offsets, 4);
    const d = Scan.gaps(highest, residuals, offsets, 6);
    widest = f64x2.pmax(widest, Scan.greatest(a, b, c, d));
    const early = v128.or(
      Scan.beats<T>(best, a, ownHalf, halves, row, 0),
      Scan.beats<T>(best, b, ownHalf, halves, row, 2),
    );
    const late = v128.or(
      Scan.beats<T>(best, c, ownHalf, halves, row, 4),
      Scan.beats<T>(best, d, ownHalf, halves, row, 6),
    );
    if (v128.any_true(v128.or(early, late))) {
      let bestGain = f64x2.extract_lane(best, 0);
      let bestPlace = solver.lowered;
      for (let place = 0; place < BLOCK; place++) {
        const gap = max(0, solver.highest - (residuals[place] + offsets[place]));
        const curvature = f64x2.extract_lane(ownHalf, 0) + halves[place] - Values.at<T>(row, place);
        const gain = (gap * gap) / max(curvature, LEAST_CURVATURE);
        bestPlace = select(start + place, bestPlace, gain > bestGain);
        bestGain = max(gain, bestGain);
      }
      solver.lowered = bestPlace;
      best = f64x2.splat(bestGain);
    }
    start += BLOCK;
  } while (start < count);
  solver.violation = max(f64x2.extract_lane(widest, 0), f64x2.extract_lane(widest, 1));
}

/** Moves the pair to its optimum, or as far as a bound or the corner of |β| at 0. Gives the step. */
function movePair(solver: Solver, kernelValue: f64): f64 {
  const problem = solver.problem;
  const coefficients = problem.coefficients;
  const raised = solver.variables[solver.raised];
  const lowered = solver.variables[solver.lowered];
  const ceiling = coefficients[raised] < 0 ? 0 : problem.upper[raised];
  const floor = coefficients[lowered] > 0 ? 0 : problem.lower[lowered];
  const roomAbove = ceiling - coefficients[raised];
  const roomBelow = coefficients[lowered] - floor;

  const gap = solver.highest - (solver.residuals[solver.lowered] + solver.lowerOffsets[solver.lowered]);
  const halfCurvature =
    solver.halfDiagonal[solver.raised] + solver.halfDiagonal[solver.lowered] - kernelValue;
  const step = min(gap / max(2 * halfCurvature, LEAST_CURVATURE), min(roomAbove, roomBelow));

  // A variable that only rounding would keep off its bound is put on it.
  const reach = step * (1 + 1e-12);
  coefficients[raised] = reach >= roomAbove ? ceiling : coefficients[raised] + step;
  coefficients[lowered] = reach >= roomBelow ? floor : coefficients[lowered] - step;
  if (reach >= roomAbove) solver.cache.release(solver.raised);
  if (reach >= roomBelow) solver.cache.release(solver.lowered);
  solver.updateOffsets(solver.raised);
  solver.updateOffsets(solver.lowered);
  return step;
}

/** Takes the step, and chooses the next variable to raise in the pass that updates the residuals. */
export function takeStep<T>(solver: Solver, raisedRow: Span<T>, loweredRow: Span<T>): void {
  const step = f64x2.splat(movePair(solver, Values.at<T>(raisedRow, solver.lowered)));
  const count = solver.activeCount;
  const allResiduals = solver.residuals;
  const allOffsets = solver.raiseOffsets;
  // Each lane keeps its best slope, and the block that it came from.
  let best = f64x2.splat(-Infinity);
  let bestStarts = i32x4.splat(0);
  let start = 0;
  do {
    const residuals = allResiduals.from(start);
    const offsets = allOffsets.from(start);
    const up = raisedRow.from(start);
    const down = loweredRow.from(start);
    const slopes = Scan.greatest(
      Scan.move<T>(residuals, offsets, up, down, step, 0),
      Scan.move<T>(residuals, offsets, up, down, step, 2),
      Scan.move<T>(residuals, offsets, up, down, step, 4),
      Scan.move<T>(residuals, offsets, up, down, step, 6),
    );
    bestStarts = i32x4.max_s(bestStarts, v128.and(i32x4.splat(start), f64x2.gt(slopes, best)));
    best = f64x2.pmax(best, slopes);
    start += BLOCK;
  } while (start < count);

  const isSecondLane = f64x2.extract_lane(best, 1) > f64x2.extract_lane(best, 0);
  const bestStart = select(
    i32x4.extract_lane(bestStarts, 2),
    i32x4.extract_lane(bestStarts, 0),
    isSecondLane,
  );
  Scan.forgetPair(solver);
  Scan.findRaised(solver, bestStart, bestStart + BLOCK);
}
