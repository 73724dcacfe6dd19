// The squared loss and the log loss of sparse rows: a product for the scores, and another for the gradient.
import { type Arena, countOf, requireMemory, UNCLEARED, withArena } from "@ml/core/authoring";
import { Dense, padToTiles } from "@ml/core/linalg";
import { multiplySparse, sparseGram } from "@ml/core/solvers";
import { addLossOfScores } from "../../generated/linear.js";
import { allocateChunks } from "../chunks.js";
import { allocateLoss, hessianFromPairs, outputsFor, type RowLoss, type Targets } from "../rowLoss.js";
import { factoringNanoseconds, MAX_HESSIAN_SIZE, type WithoutHessian } from "../smoothLoss.js";
import { descendByColumns } from "./columnDescent.js";
import { conjugateGradients } from "./conjugateGradients.js";
import { curvatureOf, weighPair } from "./curvature.js";
import { multiplyTransposed, type SparseStandardized, transposeOf } from "./standardized.js";

/** A solver holds about so many vectors as long as a point. */
const VECTORS_IN_USE = 12;

/** The rough cost of forming and factoring the Hessian of some columns, in products with it. */
function hessianCost({ rows, transposed }: SparseStandardized, outputs: number, columns: Int32Array): number {
  const size = outputs * columns.length;
  if (size > MAX_HESSIAN_SIZE) return Infinity;
  const starts = transposed?.rowStarts.view;
  const cells = starts
    ? columns.reduce((total, column) => total + starts[column + 1] - starts[column], 0)
    : rows.cellCount;
  const pairs = Math.max(1, (outputs * (outputs - 1)) / 2);
  const products = pairs * (cells * (10 + rows.cellCount / rows.rowCount) + 2 * rows.rowCount + 10_000);
  const pass =
    2 * rows.cellCount * (1 + outputs / 4) + 5 * outputs * (rows.rowCount + rows.columnCount) + 10_000;
  return (products + factoringNanoseconds(size)) / pass;
}

export function sparseLoss(
  arena: Arena,
  data: SparseStandardized,
  targets: Targets,
): RowLoss & { readonly withoutHessian: WithoutHessian } {
  const { rows, rowCount } = data;
  const { columnCount } = rows;
  const outputs = outputsFor(targets.classCount);
  requireMemory(
    8 * outputs * (VECTORS_IN_USE * columnCount + 3 * rowCount + data.measured.matrix.columnCount),
    () => `Solving for ${countOf(outputs * columnCount, "coefficient")}`,
  );
  const chunks = allocateChunks(arena, padToTiles(1), outputs);
  const { job, tasks, probabilities, totalLoss } = allocateLoss(arena, data, targets, chunks);
  const scores = Dense.allocate(arena, rowCount, outputs).rows(0, rows.rowCount);
  job.rows = scores.cells;
  const curvature = curvatureOf(arena, data, { scores, probabilities });

  function evaluate(point: Float64Array, gradient: Float64Array): number {
    return withArena(() => {
      const byOutput = Dense.copy(arena, point, outputs, columnCount);
      multiplySparse(rows, byOutput.transposed, scores);
      arena.run(addLossOfScores, job, { tasks, nanoseconds: rowCount * (6 + 6 * outputs) });
      multiplyTransposed(data, scores, byOutput.transposed);
      gradient.set(byOutput.cells.view);
      return totalLoss();
    });
  }

  function hessian(columns: Int32Array): Float64Array {
    return withArena(() => {
      const both = { rows, transposed: transposeOf(arena, data) };
      const weights = arena.allocate(Float64Array, rowCount, UNCLEARED);
      return hessianFromPairs(outputs, columns.length, (...pair) => {
        if (targets.classCount === 0) return sparseGram(both, data.weights, columns);
        weighPair(data, probabilities.view, pair, weights.view);
        return sparseGram(both, weights, columns);
      });
    });
  }

  return {
    outputs,
    stride: columnCount,
    columnCount,
    rowCount,
    probabilities,
    isQuadratic: targets.classCount === 0,
    evaluate,
    hessian,
    withoutHessian: {
      hessianCost: (columns) => hessianCost(data, outputs, columns),
      solve: (gradient, request) => conjugateGradients(curvature(), gradient, request),
      descend: (model, request) => descendByColumns(curvature(), model, request),
    },
  };
}
