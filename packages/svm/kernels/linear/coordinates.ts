// Coordinate descent on the dual (Hsieh and others, ICML 2008). With fewer rows than columns, rows are
// nearly at right angles, and a few sweeps do what would take Newton's method many hard steps.
//
// A free intercept constrains the dual to Σβ = 0. Here b = multiplier + ρ Σβ, an augmented Lagrangian
// whose multiplier moves to b after each sweep.
import { Span } from "@ml/core/kernels/span";
import { LinearMachine } from "./state";

/** ρ is this many times the mean |x|² / rows, so that the intercept is about as stiff as other directions. */
const INTERCEPT_STIFFNESS: f64 = 1;

export function beginSweeps(machine: LinearMachine): void {
  const rows = machine.job.rows;
  const squaredNorms = machine.moves;
  let total: f64 = 0;
  for (let row = 0; row < rows.count; row++) {
    machine.switchedRows[row] = row;
    squaredNorms[row] = rows.squaredNorm(row);
    total += squaredNorms[row];
  }
  machine.stiffness = total > 0 ? (INTERCEPT_STIFFNESS * total) / rows.count / rows.count : 1;
  machine.pulls.clear(rows.count);
  machine.parameters.clear(rows.stride);
  machine.coefficientSum = 0;
}

/** In a fixed order, correlated rows can make the sweeps crawl. The generator is Knuth's linear congruential one. */
function shuffle(order: Span<i32>, count: i32, seed: i32): void {
  let state = <u32>seed;
  for (let place = count - 1; place > 0; place--) {
    state = state * 1664525 + 1013904223;
    const other = <i32>((<u64>state * <u64>(place + 1)) >> 32);
    const row = order[other];
    order[other] = order[place];
    order[place] = row;
  }
}

/** Gives each row's coefficient β its best value in turn. Gives the most that this moved a row's own decision value. */
export function sweep(machine: LinearMachine): f64 {
  const job = machine.job;
  const rows = job.rows;
  const parameters = machine.parameters;
  const coefficients = machine.pulls;
  const rho = machine.stiffness;
  let greatestMove: f64 = 0;
  shuffle(machine.switchedRows, rows.count, machine.steps);
  for (let turn = 0; turn < rows.count; turn++) {
    const row = machine.switchedRows[turn];
    const cost = machine.costs[row];
    if (cost === 0) continue;
    const target = machine.targets[row];
    const coefficient = coefficients[row];
    const own = machine.moves[row] + rho;
    const curvature = job.isSquared ? own + 0.5 / cost : own;
    const stretch = target - rows.dot(row, parameters) + own * coefficient;
    const unbounded = copysign(max(0, abs(stretch) - job.epsilon), stretch) / curvature;
    const limit = job.isSquared ? Infinity : cost;
    const lower = job.isClassification && target > 0 ? 0 : -limit;
    const upper = job.isClassification && target < 0 ? 0 : limit;
    coefficients[row] = min(max(unbounded, lower), upper);

    const change = coefficients[row] - coefficient;
    if (change === 0) continue;
    const intercept = parameters[rows.interceptColumn];
    rows.addTo(parameters, change, row);
    parameters[rows.interceptColumn] = intercept + rho * change;
    machine.coefficientSum += change;
    greatestMove = max(greatestMove, abs(change) * curvature);
  }
  const drift = rho * machine.coefficientSum;
  parameters[rows.interceptColumn] += drift;
  return max(greatestMove, abs(drift));
}
