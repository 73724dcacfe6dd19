import type { Arena, Span } from "@ml/core/authoring";
import type { Dense } from "@ml/core/linalg";
import { multiplySparse } from "@ml/core/solvers";
import { curveScores, RowCurvature } from "../../generated/linear.js";
import { multiplyTransposed, type SparseStandardized } from "./standardized.js";

/** The loss's second derivatives at the point last evaluated. */
export interface Curvature {
  readonly data: SparseStandardized;
  readonly outputs: number;
  readonly rows: RowCurvature;
  /** Σ w × the second derivative in one score, averaged over the outputs. */
  total(): number;
  /** image = the Hessian × direction, both with a column for each output. */
  multiply(direction: Dense, image: Dense): void;
}

/** out = w pₖ pₗ. */
export function weighPair(
  data: SparseStandardized,
  probabilities: Float64Array,
  [k, l]: number[],
  out: Float64Array,
) {
  const { rowCount } = data;
  const weights = data.weights.view;
  for (let row = 0; row < rowCount; row++)
    out[row] = weights[row] * probabilities[k * rowCount + row] * probabilities[l * rowCount + row];
}

/** The mean over the classes of Σ w p (1 - p). */
function meanVariance({ rowCount, weights }: SparseStandardized, probabilities: Float64Array): number {
  const shares = weights.view;
  let total = 0;
  for (let start = 0; start < probabilities.length; start += rowCount) {
    for (let row = 0; row < rowCount; row++)
      total += shares[row] * probabilities[start + row] * (1 - probabilities[start + row]);
  }
  return (total * rowCount) / probabilities.length;
}

/** Gives the function that brings the curvature up to date with `probabilities`. Its products overwrite `scores`. */
export function curvatureOf(
  arena: Arena,
  data: SparseStandardized,
  { scores, probabilities }: { scores: Dense; probabilities: Span<Float64Array> },
): () => Curvature {
  const { rowCount, rowsPerTask, weights } = data;
  const outputs = scores.columnCount;
  const isBinary = probabilities.length === 2 * rowCount;
  const factors = isBinary ? arena.allocate(Float64Array, rowCount) : weights;
  const rows = arena.struct(RowCurvature, {
    rowCount,
    rowsPerTask,
    outputs,
    factors,
    probabilities,
    scores: scores.cells,
  });
  const run = { tasks: Math.ceil(rowCount / rowsPerTask), nanoseconds: 2 * rowCount * outputs };
  function multiply(direction: Dense, image: Dense): void {
    multiplySparse(data.rows, direction, scores);
    arena.run(curveScores, rows, run);
    multiplyTransposed(data, scores, image);
  }
  const total = () => (probabilities.length === 0 ? 1 : meanVariance(data, probabilities.view));
  return () => {
    if (isBinary) weighPair(data, probabilities.view, [0, 1], factors.view);
    return { data, outputs, rows, total, multiply };
  };
}
