// Σ βᵢ K(x, zᵢ) over support vectors zᵢ, for a block of rows x.
import { Records, Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";
import { evaluate, KernelFunction, Values } from "./kernelFunction";

/** The most points that are evaluated at once. They stay in the cache from one row to the next. */
export const CHUNK_POINTS: i32 = 256;
export const ROWS_PER_TASK: i32 = 32;

/** A run of support vectors. */
@unmanaged
class Chunk {
  start: i32;
  count: i32;
}

@unmanaged
class Expansion {
  kernel: KernelFunction;
  points: Span<u8>;
  chunks: Records<Chunk>;
  chunkCount: i32;
  /** How many sums each support vector takes part in. */
  sumCount: i32;
  /** For each chunk and then each sum, the coefficients of the chunk's points. */
  coefficients: Span<f64>;

  /** The rows to pack, or those to predict. */
  rows: Span<f64>;
  rowCount: i32;
  /** For each row, chunk and sum. Chunks are added up later and in order, so the threads do not matter. */
  partialSums: Span<f64>;
  /** For each thread. */
  scratch: Span<f64>;
}

export function packPoints(job: Expansion): void {
  for (let row = 0; row < job.rowCount; row++) {
    job.kernel.pack(job.rows.from(row * job.kernel.width), job.points, row);
  }
}

function weightedSum<T>(values: Span<T>, coefficients: Span<f64>, count: i32): f64 {
  let first = f64x2.splat(0);
  let second = first;
  let third = first;
  let fourth = first;
  const end = coefficients.from(count);
  let value = values;
  let coefficient = coefficients;
  do {
    first = Vector.line(first, coefficient.vector(0), Values.pair<T>(value, 0));
    second = Vector.line(second, coefficient.vector(2), Values.pair<T>(value, 2));
    third = Vector.line(third, coefficient.vector(4), Values.pair<T>(value, 4));
    fourth = Vector.line(fourth, coefficient.vector(6), Values.pair<T>(value, 6));
    value = value.from(8);
    coefficient = coefficient.from(8);
  } while (coefficient !== end);
  return Vector.sumOfLanes(f64x2.add(f64x2.add(first, second), f64x2.add(third, fourth)));
}

/** A task is one chunk of support vectors, for a few rows. */
export function expand(job: Expansion, task: i32, thread: i32): void {
  const kernel = job.kernel;
  const sumCount = job.sumCount;
  const chunkIndex = task % job.chunkCount;
  const chunk = job.chunks.at(chunkIndex);
  const firstRow = (task / job.chunkCount) * ROWS_PER_TASK;
  const values = job.scratch.from(thread * kernel.scratchLength);
  const floats = values.from(CHUNK_POINTS).as<f32>();

  for (let row = firstRow; row < min(job.rowCount, firstRow + ROWS_PER_TASK); row++) {
    evaluate(
      kernel,
      job.rows.from(row * kernel.width),
      job.points,
      chunk.start,
      chunk.count,
      values.as<u8>(),
      floats,
    );
    const sums = job.partialSums.from((row * job.chunkCount + chunkIndex) * sumCount);
    for (let sum = 0; sum < sumCount; sum++) {
      const coefficients = job.coefficients.from(chunk.start * sumCount + sum * chunk.count);
      sums[sum] = kernel.single
        ? weightedSum<f32>(values.as<f32>(), coefficients, chunk.count)
        : weightedSum<f64>(values, coefficients, chunk.count);
    }
  }
}
