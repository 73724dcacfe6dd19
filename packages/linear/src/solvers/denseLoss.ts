// The squared loss and the log loss of standardised rows that lie in the arena.
import { type Arena, UNCLEARED } from "@ml/core/authoring";
import { addMultiple } from "@ml/core/solvers";
import { addLoss, CHUNK_ROWS } from "../generated/linear.js";
import { allocateChunks, paddedOutputs } from "./chunks.js";
import { logLossHessian, squaredLossHessian } from "./denseHessian.js";
import { allocateLoss, outputsFor, type RowLoss, type Targets } from "./rowLoss.js";
import type { Standardized } from "./standardized.js";

/** The rough cost of a row's part in the loss and its gradient. */
export function nanosecondsPerRow(stride: number, outputs: number): number {
  return stride * (0.4 + 0.25 * paddedOutputs(outputs)) + 6 * outputs + 6;
}

export function denseLoss(arena: Arena, data: Standardized, targets: Targets): RowLoss {
  const { rowCount, stride } = data;
  const outputs = outputsFor(targets.classCount);
  const chunks = allocateChunks(arena, stride, outputs);
  const { job, tasks, probabilities, totalLoss } = allocateLoss(arena, data, targets, chunks);
  const gradientLength = paddedOutputs(outputs) * stride;
  const gradients = arena.allocate(Float64Array, tasks * gradientLength, UNCLEARED);
  const panelsLength = arena.threadCount * paddedOutputs(outputs) * CHUNK_ROWS;
  const residualPanels = arena.allocate(Float64Array, panelsLength, UNCLEARED);
  Object.assign(job, { rows: data.cells, gradients, residualPanels });

  function evaluate(point: Float64Array, gradient: Float64Array): number {
    chunks.setCoefficients(point);
    arena.run(addLoss, job, { tasks, nanoseconds: rowCount * nanosecondsPerRow(stride, outputs) });
    gradient.fill(0);
    for (let task = 0; task < tasks; task++)
      addMultiple(gradient, 1, gradients.view.subarray(task * gradientLength));
    return totalLoss();
  }
  const isQuadratic = targets.classCount === 0;
  const hessian = isQuadratic
    ? squaredLossHessian(data)
    : (columns: Int32Array, effort: number) => logLossHessian(data, probabilities, columns, effort);
  return {
    outputs,
    stride,
    columnCount: data.width + 1,
    rowCount,
    probabilities,
    isQuadratic,
    evaluate,
    hessian,
  };
}
