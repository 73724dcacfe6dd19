// The loss and its gradient Xᵀ(w ∘ (prediction - y)), in one reading of X.
import { addTile, packPanel, TILE } from "@ml/core/kernels/linalg/tile";
import { Run } from "@ml/core/kernels/solvers/runs";
import { Records, Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";
import { rowsToTable, tableToRows } from "./probabilities";
import { CHUNK_ROWS, Chunk, clearPairs, scoreRows, toProbabilities } from "./scores";

@unmanaged
class LossJob {
  rows: Span<f64>;
  /** A multiple of TILE: the last rows may be padding, of weight 0. */
  rowCount: i32;
  rowsPerTask: i32;
  weights: Span<f64>;
  /** Numbers for the squared loss, or the classes' indexes for the log loss. */
  targets: Span<f64>;
  /** 0 for the squared loss. */
  classCount: i32;
  /** Written for the Hessian's sake: a line of `rowCount` for each class. */
  probabilities: Span<f64>;
  /** For each thread. */
  chunks: Records<Chunk>;
  residualPanels: Span<f64>;
  /** For each task. */
  losses: Span<f64>;
  gradients: Span<f64>;
}

/** A whole chunk of longer rows would leave the cache before its second reading. */
const MAX_CACHED_STRIDE: i32 = 1024;

/** `Vector.exp` gives no less than e⁻⁷⁰⁰. */
const DEEPEST_EXPONENT: f64 = 700;

/** Turns the scores into weighted residuals, and gives Σ w (score - y)² / 2. */
function squaredLoss(job: LossJob, chunk: Chunk, start: i32, rowCount: i32): f64 {
  let loss: f64 = 0;
  for (let row = 0; row < rowCount; row++) {
    const residual = chunk.scores[row] - job.targets[start + row];
    chunk.scores[row] = job.weights[start + row] * residual;
    loss += chunk.scores[row] * residual;
  }
  return loss / 2;
}

/** What the floor under `Vector.exp` hides of the loss of a row that is very badly predicted. */
function hiddenLoss(chunk: Chunk, row: i32, label: i32): f64 {
  const scores = chunk.scores.from(row);
  let shortfall: f64 = chunk.outputs === 1 ? abs(scores[0]) : 0;
  for (let output = 0; chunk.outputs > 1 && output < chunk.outputs; output++) {
    shortfall = max(shortfall, scores[output * CHUNK_ROWS] - scores[label * CHUNK_ROWS]);
  }
  return max(0, shortfall - DEEPEST_EXPONENT);
}

/** Turns the scores into weighted residuals, and gives -Σ w ln P(y). */
function logLoss(job: LossJob, chunk: Chunk, start: i32, rowCount: i32): f64 {
  const classStride = job.rowCount;
  const probabilities = job.probabilities.from(start);
  const weights = job.weights.from(start);
  const labels = job.targets.from(start);
  toProbabilities(chunk, rowCount, probabilities, classStride);

  const likelihoods = chunk.panel;
  let hidden: f64 = 0;
  for (let row = 0; row < rowCount; row++) {
    const label = <i32>labels[row];
    likelihoods[row] = probabilities[label * classStride + row];
    if (likelihoods[row] < 1e-300) hidden += weights[row] * hiddenLoss(chunk, row, label);
  }
  let logLikelihood = f64x2.splat(0);
  for (let row = 0; row < rowCount; row += 2) {
    logLikelihood = Vector.line(logLikelihood, weights.vector(row), Vector.log(likelihoods.vector(row)));
  }

  // Of two classes, only the second has an output.
  const firstClass = job.classCount - chunk.outputs;
  for (let output = 0; output < chunk.outputs; output++) {
    const predicted = probabilities.from((firstClass + output) * classStride);
    const label = f64x2.splat(<f64>(firstClass + output));
    for (let row = 0; row < rowCount; row += 2) {
      const observed = v128.and(f64x2.eq(labels.vector(row), label), f64x2.splat(1));
      const residual = f64x2.sub(predicted.vector(row), observed);
      chunk.scores.setVector(output * CHUNK_ROWS + row, f64x2.mul(weights.vector(row), residual));
    }
  }
  return hidden - Vector.sumOfLanes(logLikelihood);
}

function lossOfChunk(job: LossJob, chunk: Chunk, start: i32, rowCount: i32): f64 {
  return job.classCount > 0 ? logLoss(job, chunk, start, rowCount) : squaredLoss(job, chunk, start, rowCount);
}

function addToGradient(
  chunk: Chunk,
  rows: Span<f64>,
  rowCount: i32,
  panels: Span<f64>,
  gradient: Span<f64>,
): void {
  const stride = chunk.stride;
  if (chunk.outputs === 1) {
    for (let row = 0; row < rowCount; row += TILE)
      Run.addFour(gradient, chunk.scores.from(row), rows.from(row * stride), stride);
    return;
  }
  for (let output = 0; output < chunk.outputs; output += TILE) {
    const at = output * CHUNK_ROWS;
    packPanel(chunk.scores.from(at), TILE, CHUNK_ROWS, rowCount, 1, 1, panels.from(at));
  }
  for (let column = 0; column < stride; column += TILE) {
    for (let row = 0; row < rowCount; row++) {
      chunk.panel.setVector(row * TILE, rows.vector(row * stride + column));
      chunk.panel.setVector(row * TILE + 2, rows.vector(row * stride + column + 2));
    }
    for (let output = 0; output < chunk.outputs; output += TILE) {
      addTile(
        panels.from(output * CHUNK_ROWS),
        chunk.panel,
        rowCount,
        gradient.from(output * stride + column),
        stride,
      );
    }
  }
}

export function addLoss(job: LossJob, task: i32, thread: i32): void {
  const chunk = job.chunks.at(thread);
  const lines = chunk.outputs === 1 ? 1 : (chunk.outputs + TILE - 1) & -TILE;
  const gradient = job.gradients.from(task * lines * chunk.stride);
  const residualPanels = job.residualPanels.from(thread * lines * CHUNK_ROWS);
  clearPairs(gradient, lines * chunk.stride);
  let loss: f64 = 0;
  const end = min(job.rowCount, (task + 1) * job.rowsPerTask);
  const chunkRows = chunk.outputs === 1 && chunk.stride > MAX_CACHED_STRIDE ? TILE : CHUNK_ROWS;
  for (let start = task * job.rowsPerTask; start < end; start += chunkRows) {
    const rowCount = min(chunkRows, end - start);
    const rows = job.rows.from(start * chunk.stride);
    scoreRows(chunk, rows, rowCount);
    loss += lossOfChunk(job, chunk, start, rowCount);
    addToGradient(chunk, rows, rowCount, residualPanels, gradient);
  }
  job.losses[task] = loss;
}

/** The same when `rows` holds each row's scores already. It leaves their weighted residuals in their place. */
export function addLossOfScores(job: LossJob, task: i32, thread: i32): void {
  const chunk = job.chunks.at(thread);
  let loss: f64 = 0;
  const end = min(job.rowCount, (task + 1) * job.rowsPerTask);
  for (let start = task * job.rowsPerTask; start < end; start += CHUNK_ROWS) {
    const rowCount = min(CHUNK_ROWS, end - start);
    const scores = job.rows.from(start * chunk.outputs);
    rowsToTable(scores, rowCount, chunk.outputs, chunk.scores);
    loss += lossOfChunk(job, chunk, start, rowCount);
    tableToRows(chunk.scores, rowCount, chunk.outputs, scores);
  }
  job.losses[task] = loss;
}
