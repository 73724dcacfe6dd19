// A chunk of rows times the coefficients, and the probabilities that follow. Fitting and predicting share it.
import { addTile, packPanel, TILE } from "@ml/core/kernels/linalg/tile";
import { Run } from "@ml/core/kernels/solvers/runs";
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";

/** So many rows stay in cache between being scored and being added to the gradient. */
export const CHUNK_ROWS: i32 = 32;

/** One thread's working space. Tables of numbers for each output or class have CHUNK_ROWS columns. */
@unmanaged
export class Chunk {
  /** The length of a row, padded to a multiple of TILE. */
  stride: i32;
  /** One for regression and for two classes, and otherwise one for each class. */
  outputs: i32;
  /** One output's coefficients as they are; several, as panels of TILE outputs. */
  coefficients: Span<f64>;
  scores: Span<f64>;
  /** Room for TILE rows, or for TILE columns of the chunk. */
  panel: Span<f64>;
}

export function clearPairs(values: Span<f64>, count: i32): void {
  for (let place = 0; place < count; place += 2) values.setVector(place, f64x2.splat(0));
}

/** Rows are taken TILE at a time, so there must be memory for a whole number of tiles. */
export function scoreRows(chunk: Chunk, rows: Span<f64>, rowCount: i32): void {
  const stride = chunk.stride;
  if (chunk.outputs === 1) {
    for (let row = 0; row < rowCount; row += TILE) {
      Run.dotFour(rows.from(row * stride), chunk.coefficients, stride, chunk.scores.from(row));
    }
    return;
  }
  for (let row = 0; row < rowCount; row += TILE) {
    packPanel(rows.from(row * stride), TILE, stride, stride, 1, 1, chunk.panel);
    for (let output = 0; output < chunk.outputs; output += TILE) {
      const tile = chunk.scores.from(output * CHUNK_ROWS + row);
      for (let line = 0; line < TILE; line++) clearPairs(tile.from(line * CHUNK_ROWS), TILE);
      addTile(chunk.coefficients.from(output * stride), chunk.panel, stride, tile, CHUNK_ROWS);
    }
  }
}

/** 1 / (1 + e⁻ˢ) and its complement, from an exponential that cannot overflow. */
function sigmoid(scores: Span<f64>, rowCount: i32, first: Span<f64>, second: Span<f64>): void {
  for (let row = 0; row < rowCount; row += 2) {
    const score = scores.vector(row);
    const odds = Vector.exp(f64x2.neg(f64x2.abs(score)));
    const greater = f64x2.div(f64x2.splat(1), f64x2.add(f64x2.splat(1), odds));
    const lesser = f64x2.mul(odds, greater);
    const favoursSecond = f64x2.gt(score, f64x2.splat(0));
    first.setVector(row, v128.bitselect(lesser, greater, favoursSecond));
    second.setVector(row, v128.bitselect(greater, lesser, favoursSecond));
  }
}

/** Writes each class's probabilities, `classStride` apart. With several outputs this is the softmax. */
export function toProbabilities(chunk: Chunk, rowCount: i32, out: Span<f64>, classStride: i32): void {
  const outputs = chunk.outputs;
  if (outputs === 1) {
    sigmoid(chunk.scores, rowCount, out, out.from(classStride));
    return;
  }
  for (let row = 0; row < rowCount; row += 2) {
    const scores = chunk.scores.from(row);
    const shares = out.from(row);
    let peak = scores.vector(0);
    for (let output = 1; output < outputs; output++)
      peak = f64x2.pmax(peak, scores.vector(output * CHUNK_ROWS));
    let total = f64x2.splat(0);
    for (let output = 0; output < outputs; output++) {
      const share = Vector.exp(f64x2.sub(scores.vector(output * CHUNK_ROWS), peak));
      shares.setVector(output * classStride, share);
      total = f64x2.add(total, share);
    }
    const scale = f64x2.div(f64x2.splat(1), total);
    for (let output = 0; output < outputs; output++) {
      shares.setVector(output * classStride, f64x2.mul(scale, shares.vector(output * classStride)));
    }
  }
}
