// The passes over the rows' pulls: along a line, and after a step.
import { Run } from "@ml/core/kernels/solvers/runs";
import { Vector } from "@ml/core/kernels/vectorMath";
import { LinearMachine } from "./state";

const MAX_LINE_STEPS: i32 = 60;
/** A line search ends when this share of the first slope is left. */
const LINE_TOLERANCE: f64 = 0.02;

/** The parts of the pull in state.ts, for two rows. */
class Pull {
  @inline static shrunk(stretch: v128, slack: v128): v128 {
    return f64x2.sub(stretch, f64x2.pmin(f64x2.pmax(stretch, f64x2.neg(slack)), slack));
  }

  /** `oneSided` is all ones if a pull must have the sign of its target. */
  @inline static clipped(shrunk: v128, targets: v128, limit: v128, oneSided: v128): v128 {
    const isPositive = f64x2.gt(targets, f64x2.splat(0));
    const lower = v128.andnot(f64x2.neg(limit), v128.and(oneSided, isPositive));
    const upper = v128.andnot(limit, v128.andnot(oneSided, isPositive));
    return f64x2.pmin(f64x2.pmax(shrunk, lower), upper);
  }

  @inline static isCurved(stretch: v128, slack: v128, shrunk: v128, pull: v128): v128 {
    return v128.and(f64x2.ge(f64x2.abs(stretch), slack), f64x2.eq(shrunk, pull));
  }

  @inline static limit(machine: LinearMachine): v128 {
    return f64x2.splat(machine.job.isSquared ? Infinity : 1);
  }

  @inline static oneSided(machine: LinearMachine): v128 {
    return i32x4.splat(-(<i32>machine.job.isClassification));
  }
}

/** The first and second derivatives of the total loss, at a distance along the direction. */
function lossDerivatives(machine: LinearMachine, distance: f64): v128 {
  const stiffness = f64x2.splat(machine.stiffness);
  const slack = f64x2.splat(machine.stiffness * machine.job.epsilon);
  const limit = Pull.limit(machine);
  const oneSided = Pull.oneSided(machine);
  const count = machine.job.rows.count;
  const back = f64x2.splat(-distance);
  let slopes = f64x2.splat(0);
  let curvatures = slopes;
  let row = 0;
  do {
    const moves = machine.moves.vector(row);
    const residuals = Vector.line(machine.residuals.vector(row), back, moves);
    const stretch = Vector.line(machine.anchors.vector(row), stiffness, residuals);
    const shrunk = Pull.shrunk(stretch, slack);
    const pulls = Pull.clipped(shrunk, machine.targets.vector(row), limit, oneSided);
    const costlyMoves = f64x2.mul(machine.costs.vector(row), moves);
    slopes = Vector.line(slopes, costlyMoves, pulls);
    curvatures = Vector.line(
      curvatures,
      costlyMoves,
      v128.and(moves, Pull.isCurved(stretch, slack, shrunk, pulls)),
    );
    row += 2;
  } while (row < count);
  return f64x2(-Vector.sumOfLanes(slopes), machine.stiffness * Vector.sumOfLanes(curvatures));
}

/** How far to go along the direction. The slope there is piecewise linear: Newton's method, kept in a bracket. */
export function searchLine(machine: LinearMachine): f64 {
  const rows = machine.job.rows;
  const direction = machine.direction;
  const firstSlope = -Run.dot(machine.descent, direction, rows.stride);
  let penaltySlope: f64 = 0;
  let penaltyCurvature: f64 = 0;
  for (let column = 0; column < rows.interceptColumn; column++) {
    penaltySlope += machine.parameters[column] * direction[column];
    penaltyCurvature += direction[column] * direction[column];
  }

  let low: f64 = 0;
  let high: f64 = Infinity;
  let distance: f64 = 1;
  for (let step = 0; step < MAX_LINE_STEPS; step++) {
    const derivatives = lossDerivatives(machine, distance);
    const slope = penaltySlope + distance * penaltyCurvature + f64x2.extract_lane(derivatives, 0);
    if (abs(slope) <= LINE_TOLERANCE * abs(firstSlope)) return distance;
    if (slope < 0) low = distance;
    else high = distance;
    distance -= slope / (penaltyCurvature + f64x2.extract_lane(derivatives, 1));
    if (!(distance > low && distance < high)) distance = high === Infinity ? 4 * low : (low + high) / 2;
  }
  return low;
}

class Tally {
  @inline static noteCurved(machine: LinearMachine, row: i32, isCurved: bool): void {
    if (isCurved === machine.isCurved[row]) return;
    machine.isCurved[row] = isCurved;
    machine.curvedCount += isCurved ? 1 : -1;
    machine.switchedRows[machine.switchedCount++] = row;
  }
}

/** Finds the pulls from the residuals, and updates what follows from those that changed. It overwrites the moves. */
export function updatePulls(machine: LinearMachine): void {
  const stiffness = f64x2.splat(machine.stiffness);
  const slack = f64x2.splat(machine.stiffness * machine.job.epsilon);
  const limit = Pull.limit(machine);
  const oneSided = Pull.oneSided(machine);
  const rows = machine.job.rows;
  const count = rows.count;
  const changes = machine.moves;
  const wereCurved = machine.isCurved;
  machine.switchedCount = 0;
  for (let row = 0; row < count; row += 2) {
    const stretch = Vector.line(machine.anchors.vector(row), stiffness, machine.residuals.vector(row));
    const shrunk = Pull.shrunk(stretch, slack);
    const pulls = Pull.clipped(shrunk, machine.targets.vector(row), limit, oneSided);
    const costs = machine.costs.vector(row);
    changes.setVector(row, f64x2.mul(costs, f64x2.sub(pulls, machine.pulls.vector(row))));
    machine.pulls.setVector(row, pulls);
    const matters = f64x2.gt(costs, f64x2.splat(0));
    const curved = i64x2.bitmask(v128.and(matters, Pull.isCurved(stretch, slack, shrunk, pulls)));
    if (curved === (<i32>wereCurved[row] | ((<i32>wereCurved[row + 1]) << 1))) continue;
    Tally.noteCurved(machine, row, (curved & 1) !== 0);
    Tally.noteCurved(machine, row + 1, (curved & 2) !== 0);
  }
  rows.addWeighted(machine.totalPull, changes);
}
