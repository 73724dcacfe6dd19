// An eigenvector of the diagonal matrix is an axis. Undoing the rotations and then the reflections
// that made the matrix diagonal turns it into an eigenvector of the original, so only those wanted cost anything.
import { Records, Span } from "../span";
import { Vector } from "../vectorMath";
import { Sweep } from "./diagonalize";

/** A task carries so many vectors side by side. */
export const BUNDLE: i32 = 8;

@unmanaged
class EigenvectorJob {
  size: i32;
  sweeps: Records<Sweep>;
  sweepCount: i32;
  /** Row i holds a reflection of the first i axes. */
  reflections: Span<f64>;
  stride: i32;
  /** The axis of each vector wanted. */
  axes: Span<i32>;
  count: i32;
  /** count × size. */
  vectors: Span<f64>;
  /** size × BUNDLE for each thread. */
  scratch: Span<f64>;
}

export function findEigenvectors(job: EigenvectorJob, task: i32, thread: i32): void {
  const size = job.size;
  const first = task * BUNDLE;
  const count = min(BUNDLE, job.count - first);
  const bundle = job.scratch.from(thread * size * BUNDLE);
  bundle.clear(size * BUNDLE);
  for (let lane = 0; lane < count; lane++) bundle[job.axes[first + lane] * BUNDLE + lane] = 1;

  for (let sweep = job.sweepCount - 1; sweep >= 0; sweep--) undoSweep(job.sweeps.at(sweep), bundle);
  for (let row = 2; row < size; row++) reflect(job.reflections.from(row * job.stride), row, bundle);

  for (let lane = 0; lane < count; lane++) {
    const vector = job.vectors.from((first + lane) * size);
    for (let axis = 0; axis < size; axis++) vector[axis] = bundle[axis * BUNDLE + lane];
  }
}

class Plane {
  /** Turns two lanes of a row and of the row below, which is `carried`. Stores the lower, and gives the upper. */
  @inline static turn(row: Span<f64>, lane: i32, carried: v128, cosine: v128, sine: v128): v128 {
    const upper = row.vector(lane);
    row.setVector(BUNDLE + lane, f64x2.add(f64x2.mul(sine, upper), f64x2.mul(cosine, carried)));
    return f64x2.sub(f64x2.mul(cosine, upper), f64x2.mul(sine, carried));
  }
}

function undoSweep(sweep: Sweep, bundle: Span<f64>): void {
  const top = bundle.from(sweep.first * BUNDLE);
  let row = top.from(sweep.count * BUNDLE);
  let rotation = sweep.rotations.from(2 * sweep.count);
  let carried0 = row.vector(0);
  let carried2 = row.vector(2);
  let carried4 = row.vector(4);
  let carried6 = row.vector(6);
  do {
    row = row.from(-BUNDLE);
    rotation = rotation.from(-2);
    const cosine = f64x2.splat(rotation[0]);
    const sine = f64x2.splat(rotation[1]);
    carried0 = Plane.turn(row, 0, carried0, cosine, sine);
    carried2 = Plane.turn(row, 2, carried2, cosine, sine);
    carried4 = Plane.turn(row, 4, carried4, cosine, sine);
    carried6 = Plane.turn(row, 6, carried6, cosine, sine);
  } while (row !== top);
  top.setVector(0, carried0);
  top.setVector(2, carried2);
  top.setVector(4, carried4);
  top.setVector(6, carried6);
}

/** x −= (vᵀx) v, for each vector of the bundle. */
function reflect(reflection: Span<f64>, length: i32, bundle: Span<f64>): void {
  let dot0 = f64x2.splat(0);
  let dot2 = dot0;
  let dot4 = dot0;
  let dot6 = dot0;
  let axis = 0;
  do {
    const row = bundle.from(axis * BUNDLE);
    const entry = f64x2.splat(reflection[axis]);
    dot0 = Vector.line(dot0, entry, row.vector(0));
    dot2 = Vector.line(dot2, entry, row.vector(2));
    dot4 = Vector.line(dot4, entry, row.vector(4));
    dot6 = Vector.line(dot6, entry, row.vector(6));
  } while (++axis < length);
  axis = 0;
  do {
    const row = bundle.from(axis * BUNDLE);
    const entry = f64x2.splat(-reflection[axis]);
    row.setVector(0, Vector.line(row.vector(0), entry, dot0));
    row.setVector(2, Vector.line(row.vector(2), entry, dot2));
    row.setVector(4, Vector.line(row.vector(4), entry, dot4));
    row.setVector(6, Vector.line(row.vector(6), entry, dot6));
  } while (++axis < length);
}
