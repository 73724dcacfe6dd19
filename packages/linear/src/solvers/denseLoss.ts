// The squared loss and the log loss of standardised rows that lie in the arena.
import { type Arena, countOf, requireMemory, type Span, withArena } from "@ml/core/authoring";
import { gram } from "@ml/core/linalg";
import { addMultiple } from "@ml/core/solvers";
import { addLoss, CHUNK_ROWS, LossJob, SampleJob, sampleRows } from "../generated/linear.js";
import { allocateChunks, paddedOutputs } from "./chunks.js";
import type { SmoothLoss } from "./smoothLoss.js";
import type { Standardized } from "./standardized.js";

export interface LogLoss extends SmoothLoss {
  /** At the point last evaluated: a line of the data's `rowCount` for each class. */
  readonly probabilities: Span<Float64Array>;
}

const MAX_SAMPLE_CELLS = 1 << 19;

/** `classCount` is 0 for the squared loss. */
function evaluator(arena: Arena, data: Standardized, targetValues: ArrayLike<number>, classCount: number) {
  const { cells, rowCount, rowsPerTask, stride, weights } = data;
  const outputs = classCount > 2 ? classCount : 1;
  const tasks = Math.ceil(rowCount / rowsPerTask);
  const gradientLength = paddedOutputs(outputs) * stride;
  const { chunks, setCoefficients } = allocateChunks(arena, stride, outputs);
  const targets = arena.allocate(Float64Array, rowCount);
  targets.view.set(targetValues);
  const [probabilities, residualPanels, losses, gradients] = [
    classCount * rowCount,
    arena.threadCount * paddedOutputs(outputs) * CHUNK_ROWS,
    tasks,
    tasks * gradientLength,
  ].map((length) => arena.allocate(Float64Array, length, { cleared: false }));
  const job = arena.struct(LossJob, {
    rows: cells,
    rowCount,
    rowsPerTask,
    weights,
    targets,
    classCount,
    probabilities,
    chunks,
    residualPanels,
    losses,
    gradients,
  });

  function evaluate(point: Float64Array, gradient: Float64Array): number {
    setCoefficients(point);
    arena.run(addLoss, job, { tasks, nanoseconds: rowCount * nanosecondsPerRow(stride, outputs) });
    gradient.fill(0);
    for (let task = 0; task < tasks; task++)
      addMultiple(gradient, 1, gradients.view.subarray(task * gradientLength));
    return losses.view.reduce((total, loss) => total + loss);
  }
  return { outputs, stride, columnCount: data.width + 1, evaluate, probabilities };
}

/** The rough cost of a row's part in the loss and its gradient. */
export function nanosecondsPerRow(stride: number, outputs: number): number {
  return stride * (0.4 + 0.25 * paddedOutputs(outputs)) + 6 * outputs + 6;
}

/** Σ w × first × second × x xᵀ over some columns: exactly with a threshold of 0, and otherwise from a sample. */
function weightedProducts(
  data: Standardized,
  columns: Int32Array,
  factors: { first: Span<Float64Array>; second: Span<Float64Array>; threshold: number },
): Float64Array {
  const { cells, stride, rowCount, weights, squaredLengths } = data;
  const width = columns.length;
  return withArena((arena) => {
    const capacity = Math.min(rowCount, Math.ceil(MAX_SAMPLE_CELLS / Math.min(width, 512)));
    const sample = arena.allocate(Float64Array, capacity * width + 4, { cleared: false });
    const sampleWeights = arena.allocate(Float64Array, capacity, { cleared: false });
    const job = arena.struct(SampleJob, {
      ...factors,
      rows: cells,
      stride,
      rowCount,
      weights,
      squaredLengths,
      columns: arena.copy(Int32Array, columns),
      columnCount: width,
      sample,
      sampleWeights,
      capacity,
      credit: factors.threshold / 2,
    });
    let total: Float64Array | undefined;
    while (job.nextRow < rowCount) {
      arena.run(sampleRows, job, { tasks: 1, nanoseconds: 0 });
      if (job.sampleCount === 0) break;
      const { products } = gram(
        { cells: sample, rowCount: job.sampleCount },
        { width, weights: sampleWeights, centered: false },
      );
      total = total ? addMultiple(total, 1, products) : products;
    }
    return total ?? new Float64Array(width * width);
  });
}

function requireHessianMemory(size: number): void {
  requireMemory(32 * size * size, () => `Solving for ${countOf(size, "coefficient")} at once`);
}

/** Σ w (score - y)² / 2. */
export function squaredLoss(arena: Arena, data: Standardized, targets: Float64Array): SmoothLoss {
  const ones = arena.allocate(Float64Array, data.rowCount, { cleared: false });
  ones.view.fill(1);
  return {
    ...evaluator(arena, data, targets, 0),
    isQuadratic: true,
    hessian(columns) {
      requireHessianMemory(columns.length);
      return weightedProducts(data, columns, { first: ones, second: ones, threshold: 0 });
    },
  };
}

/** For each class k, Σ w pₖ (1 - pₖ) ‖x‖²: the trace of its block of the Hessian. */
function classTraces(data: Standardized, probabilities: Float64Array, classCount: number): Float64Array {
  const { rowCount } = data;
  const [weights, squaredLengths] = [data.weights.view, data.squaredLengths.view];
  return new Float64Array(classCount).map((_, code) => {
    let trace = 0;
    for (let row = 0; row < rowCount; row++) {
      const probability = probabilities[code * rowCount + row];
      trace += weights[row] * probability * (1 - probability) * squaredLengths[row];
    }
    return trace;
  });
}

/** Adds (eₖ - eₗ)(eₖ - eₗ)ᵀ ⊗ block, for the classes k and l. */
function addPair(hessian: Float64Array, size: number, block: Float64Array, [k, l]: readonly number[]): void {
  const width = Math.sqrt(block.length);
  for (let row = 0; row < width; row++) {
    const upper = (k * width + row) * size;
    const lower = (l * width + row) * size;
    for (let column = 0; column < width; column++) {
      const value = block[row * width + column];
      hessian[upper + k * width + column] += value;
      hessian[lower + l * width + column] += value;
      hessian[upper + l * width + column] = -value;
      hessian[lower + k * width + column] = -value;
    }
  }
}

/**
 * -Σ w ln P(y). Its Hessian is a sum over pairs of classes of (eₖ - eₗ)(eₖ - eₗ)ᵀ ⊗ Σ w pₖ pₗ x xᵀ. Few rows
 * are in doubt between any one pair, so a sample by importance is small, and keeps the sum semidefinite.
 */
export function logLoss(arena: Arena, data: Standardized, codes: Int32Array, classCount: number): LogLoss {
  const loss = evaluator(arena, data, codes, classCount);
  const { rowCount } = data;
  const { probabilities } = loss;

  function hessian(columns: Int32Array, effort: number): Float64Array {
    const size = loss.outputs * columns.length;
    requireHessianMemory(size);
    const sampleSize = effort * columns.length;
    const isExact = sampleSize >= rowCount * (classCount - 1);
    const traces = isExact ? undefined : classTraces(data, probabilities.view, classCount);
    const blockOf = (k: number, l: number) =>
      weightedProducts(data, columns, {
        first: probabilities.from(k * rowCount),
        second: probabilities.from(l * rowCount),
        threshold: traces ? Math.min(traces[k], traces[l]) / sampleSize : 0,
      });
    if (classCount === 2) return blockOf(0, 1);
    const sum = new Float64Array(size * size);
    for (let k = 0; k < classCount; k++) {
      for (let l = k + 1; l < classCount; l++) addPair(sum, size, blockOf(k, l), [k, l]);
    }
    return sum;
  }
  return { ...loss, isQuadratic: false, hessian };
}
