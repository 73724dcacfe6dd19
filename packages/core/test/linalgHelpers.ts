import type { RowSource } from "../dist/authoring.js";
import { seededRandom } from "../dist/index.js";

export function normals(count: number, seed: number): Float64Array {
  const random = seededRandom(seed);
  return new Float64Array(count).map(() => random.normal());
}

export function sourceOf(cells: Float64Array, width: number): RowSource {
  return {
    rowCount: cells.length / width,
    read: (start, end, into, offset) => into.set(cells.subarray(start * width, end * width), offset),
  };
}

export function transpose(cells: Float64Array, rowCount: number, columnCount: number): Float64Array {
  return cells.map((_, at) => cells[(at % rowCount) * columnCount + Math.floor(at / rowCount)]);
}

/** An m × k matrix times a k × n one, by the definition. */
export function plainProduct(
  a: Float64Array,
  b: Float64Array,
  m: number,
  k: number,
  n: number,
): Float64Array {
  const product = new Float64Array(m * n);
  for (let i = 0; i < m; i++) {
    for (let inner = 0; inner < k; inner++) {
      for (let j = 0; j < n; j++) product[i * n + j] += a[i * k + inner] * b[inner * n + j];
    }
  }
  return product;
}

/** NaN if any cell is NaN or absent. */
export function largestGap(actual: Float64Array, expected: ArrayLike<number>): number {
  if (actual.length !== expected.length) return Number.NaN;
  return actual.reduce((most, value, at) => Math.max(most, Math.abs(value - expected[at])), 0);
}
