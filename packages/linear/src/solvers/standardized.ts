import {
  type Arena,
  countOf,
  requireMemory,
  rowsPerBlock,
  type Span,
  streamRows,
  sum,
} from "@ml/core/authoring";
import { heaviestRow, padToTiles, withLateChecks } from "@ml/core/linalg";
import { CHUNK_ROWS, StandardizeJob, StoreJob, standardizeRows, storeRows } from "../generated/linear.js";
import { strideFor } from "./chunks.js";
import type { Line } from "./leastSquares.js";
import type { RegressionProblem } from "./rows.js";

/**
 * X in the arena, as (x - center) × scale, with a column of ones after it if there is an intercept.
 * Solvers work in these coordinates, so that units and offsets do not slow them. Penalties are converted
 * to match, and the optimum is that of the columns as they were given.
 */
export interface Standardized {
  readonly cells: Span<Float64Array>;
  /** Includes rows of weight 0 that pad it to whole tiles. */
  readonly rowCount: number;
  readonly width: number;
  readonly stride: number;
  /** They add up to 1. */
  readonly weights: Span<Float64Array>;
  readonly squaredLengths: Span<Float64Array>;
  readonly centers: Float64Array;
  /** What the centres lost when the means were rounded to doubles. It matters for timestamps. */
  readonly remainders: Float64Array;
  /** 0 for a column that does not vary. */
  readonly scales: Float64Array;
  /** For passes over all the rows. */
  readonly rowsPerTask: number;
}

export type Columns = Omit<RegressionProblem, "targets">;

/** Gives the columns' scales from their standard deviations. */
export type ScaleRule = (deviations: Float64Array) => Float64Array;

const MAX_TASKS = 32;
const CELLS_PER_TASK = 1 << 13;
const TASKS_PER_BLOCK = 8;

/** Copies the rows in, measured from `origin`, and gives each column's mean gap, mean squared gap and extent. */
function store(
  arena: Arena,
  columns: Columns,
  origin: Float64Array,
  into: Pick<Standardized, "cells" | "weights" | "stride">,
) {
  const { rows, width } = columns;
  const { cells, weights, stride } = into;
  const blockRows = Math.min(rows.rowCount, rowsPerBlock(width), Math.ceil((32 * CELLS_PER_TASK) / width));
  const rowsPerTask = Math.ceil(Math.max(blockRows / TASKS_PER_BLOCK, CELLS_PER_TASK / stride));
  const tallies = Math.ceil(blockRows / rowsPerTask);
  const [sums, squares, extents] = [0, 1, 2].map(() => arena.allocate(Float64Array, tallies * stride));
  const job = arena.struct(StoreJob, {
    width,
    stride,
    rowsPerTask,
    origin: arena.copy(Float64Array, origin),
    sums,
    squares,
    extents,
  });
  streamRows(arena, rows, { width, blockRows }, ({ start, rowCount, readNext, cells: block }) => {
    Object.assign(job, {
      cells: block,
      rowCount,
      weights: weights.from(start),
      stored: cells.from(start * stride),
    });
    arena.run(storeRows, job, {
      tasks: Math.ceil(rowCount / rowsPerTask),
      nanoseconds: rowCount * stride,
      meanwhile: readNext,
    });
  });
  const merge = ({ view }: Span<Float64Array>, join: (a: number, b: number) => number) => {
    const merged = view.slice(0, width);
    for (let start = stride; start < view.length; start += stride) {
      for (let column = 0; column < width; column++)
        merged[column] = join(merged[column], view[start + column]);
    }
    return merged;
  };
  const add = (a: number, b: number) => a + b;
  return { gaps: merge(sums, add), squares: merge(squares, add), extents: merge(extents, Math.max) };
}

/** With `whitens`, rows are measured from the exact means, and multiplied by the roots of their weights. */
export function standardize(
  arena: Arena,
  columns: Columns,
  scaleRule: ScaleRule,
  { whitens = false } = {},
): Standardized {
  const { rows, width, intercept } = columns;
  const stride = strideFor(width);
  const rowCount = padToTiles(rows.rowCount);
  requireMemory(
    8 * rowCount * (stride + 3),
    () => `Holding ${countOf(rows.rowCount, "row")} of ${countOf(width, "column")}`,
  );
  const cells = arena.allocate(Float64Array, rowCount * stride, { cleared: false });
  const [weights, squaredLengths] = [0, 1].map(() => arena.allocate(Float64Array, rowCount));
  cells.view.fill(0, rows.rowCount * stride);
  const totalWeight = columns.weights ? sum(columns.weights) : rows.rowCount;
  if (columns.weights) weights.view.set(columns.weights.map((weight) => weight / totalWeight));
  else weights.view.fill(1 / totalWeight, 0, rows.rowCount);

  const origin = intercept
    ? heaviestRow(rows, { width, weights: columns.weights }, width)
    : new Float64Array(width);
  const { gaps, squares, extents } = withLateChecks(
    // The cells of a row with no weight reach no sum, and so must be checked as they are read.
    columns.weights && weights.view.subarray(0, rows.rowCount).includes(0)
      ? { rowCount: rows.rowCount, read: rows.read.bind(rows) }
      : rows,
    width,
    (unchecked) => store(arena, { ...columns, rows: unchecked }, origin, { cells, weights, stride }),
    (stored) => stored.gaps.every(Number.isFinite),
  );
  const centers = origin.map((value, column) => (intercept ? value + gaps[column] : 0));
  const deviations = extents.map((extent, column) => {
    if (extent === Infinity)
      throw new RangeError(`The differences within column ${column} overflow. Rescale it.`);
    const deviation = Math.sqrt(squares[column] - (intercept ? gaps[column] ** 2 : 0));
    // Where the squares left the range of doubles, the extent will do.
    return deviation > 1e-140 && deviation < 1e140 ? deviation : extent;
  });
  const scales = scaleRule(deviations).map((scale, column) => (deviations[column] > 1e-305 ? scale : 0));

  const rowsPerTask =
    CHUNK_ROWS * Math.ceil(Math.max(rowCount / MAX_TASKS, CELLS_PER_TASK / stride) / CHUNK_ROWS);
  const [shifts, factors] = [0, 1].map(() => arena.allocate(Float64Array, stride));
  const rounded = centers.map((center, column) => center - origin[column]);
  const remainders = rounded.map((shift, column) => (intercept ? gaps[column] - shift : 0));
  shifts.view.set(whitens && intercept ? gaps : rounded);
  factors.view.set(scales);
  // The stored 0 becomes the intercept's 1.
  shifts.view[width] = -1;
  factors.view[width] = Number(intercept);
  const job = arena.struct(StandardizeJob, {
    stored: cells,
    stride,
    rowCount: rows.rowCount,
    rowsPerTask,
    shifts,
    scales: factors,
    whitens: Number(whitens),
    weights,
    squaredLengths,
  });
  arena.run(standardizeRows, job, {
    tasks: Math.ceil(rows.rowCount / rowsPerTask),
    nanoseconds: rowCount * stride,
  });
  return {
    cells,
    rowCount,
    width,
    stride,
    weights,
    squaredLengths,
    centers,
    remainders,
    scales,
    rowsPerTask,
  };
}

/** The line that has these coefficients in standardised coordinates, the intercept's last. */
export function lineOf(
  { centers, scales }: Pick<Standardized, "centers" | "scales">,
  standardized: Float64Array,
): Line {
  return {
    centers,
    coefficients: scales.map((scale, column) => scale * standardized[column] + 0),
    valueAtCenters: standardized[scales.length],
  };
}
