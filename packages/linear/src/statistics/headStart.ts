// A scoring step costs rows × columns², and a gradient only rows × columns. So with many columns L-BFGS goes
// first, in the coordinates z = Rβ that the first regression leaves, where the Hessian is near the identity.
// Scoring then has little to do but confirm the maximum.
import type { FitOptions } from "@ml/core";
import { addMultiple, dot, lbfgs } from "@ml/core/solvers";
import type { ModelMatrix } from "../formula/modelMatrix.js";
import type { LeastSquaresFit } from "../solvers/leastSquares.js";
import { isCanonical } from "./families.js";
import { linearPredictor, transposedProduct } from "./linearPredictor.js";
import { moveAlong, type Point, pullsAt } from "./point.js";
import type { Sample } from "./sample.js";

/** Separated data take more steps than this, and are left to scoring, which can tell them. */
const MAX_STEPS = 30;
/** Its square is a share of the deviance. */
const TOLERANCE = 1e-9;

/** Whether some 15 gradients cost less than the 4 scoring steps that they save. A factor's levels are read as one column. */
function areGradientsCheap({ width, bands }: ModelMatrix): boolean {
  const columnsRead = bands.reduce((count, band) => count + (band.kind === "levels" ? 1 : band.width), 0);
  return width ** 2 >= 150 * (40 + columnsRead);
}

/** A point at the maximum, or nearly. It gives `start` back where this route does not pay, or fails. */
export function headStart(
  start: Point,
  { centers, inverseTriangle }: LeastSquaresFit,
  sample: Sample,
  signal: FitOptions["signal"],
): Point {
  const { matrix } = sample;
  // Only under the canonical link is the deviance sure to be convex.
  const applies = areGradientsCheap(matrix) && isCanonical(sample.family);
  if (!(applies && start.deviance > 0 && start.deviance < Infinity)) return start;
  const size = matrix.width + 1;
  const unit = Math.sqrt(start.deviance);
  const inverseRow = (row: number) => inverseTriangle.subarray(row * size, (row + 1) * size);

  function pointOf(z: Float64Array): Point {
    const step = z.map((_, row) => dot(inverseRow(row), z));
    const line = { centers, valueAtCenters: step[0], coefficients: step.subarray(1) };
    return moveAlong(start, linearPredictor(line, { matrix, offset: undefined }), unit, sample);
  }

  function halfDeviance(z: Float64Array, gradient: Float64Array): number {
    signal?.throwIfAborted();
    const point = pointOf(z);
    const slopes = transposedProduct(matrix, centers, pullsAt(point, sample));
    for (let row = 0; row < size; row++) addMultiple(gradient, -slopes[row] / unit, inverseRow(row));
    return point.deviance / start.deviance / 2;
  }

  const { point, converged } = lbfgs(halfDeviance, new Float64Array(size), {
    tol: TOLERANCE,
    maxIter: MAX_STEPS,
  });
  return converged ? pointOf(point) : start;
}
