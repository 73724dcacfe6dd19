// The Newton direction: H d = -gradient, where H = I + stiffness × Σ cᵢ xᵢ xᵢᵀ over the curved rows,
// except that the intercept has no part in I.
import { factorPanel, PANEL_ROWS, TILE, updatePanel } from "@ml/core/kernels/solvers/cholesky";
import { Run } from "@ml/core/kernels/solvers/runs";
import { Span } from "@ml/core/kernels/span";
import { OUTER_ROWS } from "./rows";
import { LinearMachine } from "./state";

const MAX_CONJUGATE_STEPS: i32 = 200;

/** With no curved row, the objective is linear in the intercept. One row's curvature stands in, and the line search does the rest. */
function interceptCurvature(machine: LinearMachine): f64 {
  if (machine.curvedCount > 0) return 0;
  let greatestCost: f64 = 0;
  for (let row = 0; row < machine.job.rows.count; row++) greatestCost = max(greatestCost, machine.costs[row]);
  return machine.stiffness * greatestCost;
}

/** Lists the curved rows in place of the switched ones. */
function listCurvedRows(machine: LinearMachine): void {
  let count = 0;
  for (let row = 0; row < machine.job.rows.count; row++) {
    machine.switchedRows[count] = row;
    count += <i32>machine.isCurved[row];
  }
  machine.switchedCount = count;
}

/** The module exports this, so that it is not inlined, and V8 can optimise it in the midst of the first long pass. */
export function switchRows(machine: LinearMachine, start: i32): void {
  const factors = machine.scratch;
  const listed = machine.switchedRows.from(start);
  const count = min(OUTER_ROWS, machine.switchedCount - start);
  for (let place = 0; place < count; place++) {
    const row = listed[place];
    factors[place] = machine.isCurved[row] ? machine.costs[row] : -machine.costs[row];
  }
  machine.job.rows.addOuterProducts(machine.curvature, listed, factors, count, factors.from(OUTER_ROWS));
}

/** Adds and removes the rows that switched, or starts afresh if that is less work. */
export function updateCurvature(machine: LinearMachine): void {
  const rows = machine.job.rows;
  if (machine.switchedCount >= machine.curvedCount) {
    machine.curvature.clear(rows.stride * rows.stride);
    listCurvedRows(machine);
  }
  for (let start = 0; start < machine.switchedCount; start += OUTER_ROWS) switchRows(machine, start);
}

function factorHessian(machine: LinearMachine): void {
  const cholesky = machine.cholesky;
  const size = cholesky.size;
  const hessian = cholesky.matrix;
  hessian.clear(size * size);
  Run.addMultiple(hessian, machine.stiffness, machine.curvature, size * size);
  for (let column = 0; column < size; column++) {
    const isIntercept = column === machine.job.rows.interceptColumn;
    const place = column * (size + 1);
    // The last term keeps the matrix positive where rounding has swamped the identity.
    hessian[place] += (isIntercept ? interceptCurvature(machine) : 1) + 1e-13 * abs(hessian[place]);
  }
  for (let start = 0; start < size; start += PANEL_ROWS) {
    cholesky.panelStart = start;
    for (let strip = 0; start > 0 && strip < (size - start) / TILE; strip++) updatePanel(cholesky, strip);
    factorPanel(cholesky);
  }
}

/** Overwrites b with the x of RᵀR x = b. */
function substitute(triangle: Span<f64>, size: i32, used: i32, b: Span<f64>): void {
  for (let pivot = 0; pivot < used; pivot++) {
    const row = triangle.from(pivot * size);
    const value = row[pivot] > 0 ? b[pivot] / row[pivot] : 0;
    b[pivot] = value;
    for (let column = pivot + 1; column < used; column++) b[column] -= value * row[column];
  }
  for (let pivot = used - 1; pivot >= 0; pivot--) {
    const row = triangle.from(pivot * size);
    let rest = b[pivot];
    for (let column = pivot + 1; column < used; column++) rest -= row[column] * b[column];
    b[pivot] = row[pivot] > 0 ? rest / row[pivot] : 0;
  }
}

export function solveDirectly(machine: LinearMachine): void {
  const rows = machine.job.rows;
  updateCurvature(machine);
  factorHessian(machine);
  machine.direction.copyFrom(machine.descent, rows.stride);
  substitute(machine.cholesky.matrix, rows.stride, rows.interceptColumn + 1, machine.direction);
}

function multiplyByHessian(machine: LinearMachine, vector: Span<f64>, product: Span<f64>): void {
  const rows = machine.job.rows;
  product.copyFrom(vector, rows.stride);
  product[rows.interceptColumn] *= interceptCurvature(machine);
  for (let listed = 0; listed < machine.switchedCount; listed++) {
    const row = machine.switchedRows[listed];
    rows.addTo(product, machine.stiffness * machine.costs[row] * rows.dot(row, vector), row);
  }
}

/** Conjugate gradients, which never form H. */
export function solveIteratively(machine: LinearMachine): void {
  const size = machine.job.rows.stride;
  const remainder = machine.scratch;
  const conjugate = remainder.from(size);
  const product = conjugate.from(size);
  listCurvedRows(machine);
  machine.direction.clear(size);
  remainder.copyFrom(machine.descent, size);
  conjugate.copyFrom(remainder, size);
  let squaredLength = Run.dot(remainder, remainder, size);
  const goal = machine.job.conjugateTolerance * machine.job.conjugateTolerance * squaredLength;
  for (let step = 0; step < MAX_CONJUGATE_STEPS && squaredLength > goal; step++) {
    multiplyByHessian(machine, conjugate, product);
    const distance = squaredLength / Run.dot(conjugate, product, size);
    Run.addMultiple(machine.direction, distance, conjugate, size);
    Run.addMultiple(remainder, -distance, product, size);
    const previous = squaredLength;
    squaredLength = Run.dot(remainder, remainder, size);
    const carried = f64x2.splat(squaredLength / previous);
    for (let column = 0; column < size; column += 2) {
      conjugate.setVector(
        column,
        f64x2.add(remainder.vector(column), f64x2.mul(carried, conjugate.vector(column))),
      );
    }
  }
}
