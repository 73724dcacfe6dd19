import { COSINE, EUCLIDEAN, MANHATTAN } from "../generated/neighbors.js";
import { option, type Rule } from "../learner/options.js";
import { gatherRows } from "../math/indexes.js";
import type { RowSource } from "../runtime/streamRows.js";

/** How the distance between two rows is measured. */
export type Metric = "euclidean" | "manhattan" | "cosine";

export const METRICS: readonly Metric[] = ["euclidean", "manhattan", "cosine"];

/** The rule of the option `metric`. */
export const metricRule = (): Rule<Metric> => option.oneOf("euclidean", METRICS);

export function metricCode(metric: Metric): number {
  return metric === "euclidean" ? EUCLIDEAN : metric === "manhattan" ? MANHATTAN : COSINE;
}

/** Rows as the kernels compare them, one after another. */
export interface Points {
  readonly cells: Float64Array;
  readonly rowCount: number;
  readonly width: number;
  readonly metric: Metric;
}

/** Rows that lie one after another in an array. */
export function rowsOf(cells: Float64Array, width: number): RowSource {
  return {
    rowCount: cells.length / width,
    read: (start, end, into, offset) => into.set(cells.subarray(start * width, end * width), offset),
  };
}

/**
 * Writes a row's direction, of length 1, with one more column that is 1 only for a row of zeros. That
 * puts such a row at right angles to all others. The row may overlap its direction from the left.
 */
function writeDirection(cells: Float64Array, from: number, to: number, width: number): void {
  let largest = 0;
  for (let column = 0; column < width; column++) largest = Math.max(largest, Math.abs(cells[from + column]));
  cells[to + width] = Number(largest === 0);
  // Dividing by the largest cell first keeps the squares in range, and makes proportional rows equal.
  let squares = 0;
  for (let column = width - 1; column >= 0; column--) {
    const value = cells[from + column] / (largest || 1);
    cells[to + column] = value;
    squares += value * value;
  }
  const shrink = 1 / Math.sqrt(squares || 1);
  for (let column = 0; column < width; column++) cells[to + column] *= shrink;
}

/** The rows as the kernels compare them under a metric: as they are, or for cosine distance their directions. */
export function comparable(source: RowSource, width: number, metric: Metric): RowSource {
  if (metric !== "cosine") return source;
  return {
    rowCount: source.rowCount,
    read(start, end, into, offset) {
      source.read(start, end, into, offset);
      for (let row = end - start - 1; row >= 0; row--) {
        writeDirection(into, offset + row * width, offset + row * (width + 1), width);
      }
    },
  };
}

/** Rows in the form that the metric compares: for cosine distance, their directions. */
export function toPoints(cells: Float64Array, width: number, metric: Metric): Points {
  const rowCount = cells.length / width;
  if (metric !== "cosine") return { cells, rowCount, width, metric };
  const directions = new Float64Array(rowCount * (width + 1));
  comparable(rowsOf(cells, width), width, metric).read(0, rowCount, directions, 0);
  return { cells: directions, rowCount, width: width + 1, metric };
}

/** Up to `count` of the points. Steps of the golden ratio spread them, whatever the order of the rows. */
export function sampleOf(points: Points, count: number): Points {
  if (count >= points.rowCount) return points;
  const rows = Array.from({ length: count }, (_, step) =>
    Math.floor(points.rowCount * ((0.5 + step * 0.618033988749895) % 1)),
  );
  return { ...points, cells: gatherRows(points.cells, points.width, rows), rowCount: count };
}
