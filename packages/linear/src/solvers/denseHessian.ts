// The Hessians of the squared loss and the log loss, for standardised rows that lie in the arena.
import { ONE_TASK, type Span, UNCLEARED, withArena } from "@ml/core/authoring";
import { Dense, gram, multiply } from "@ml/core/linalg";
import { addMultiple } from "@ml/core/solvers";
import { SampleJob, sampleRows } from "../generated/linear.js";
import { hessianFromPairs, outputsFor } from "./rowLoss.js";
import { indexesWhere } from "./rows.js";
import { submatrix } from "./smoothLoss.js";
import type { Standardized } from "./standardized.js";

const MAX_SAMPLE_CELLS = 1 << 19;

/** A row counts w × first × second. With a threshold of 0 all rows are taken, and otherwise a sample. */
interface RowFactors {
  readonly first: Span<Float64Array>;
  readonly second: Span<Float64Array>;
  readonly threshold: number;
}

/** Hands over some columns of the rows, a block at a time, with what each row counts. */
function forEachBlock(
  data: Standardized,
  columns: Int32Array,
  factors: RowFactors,
  use: (block: Dense, weights: Span<Float64Array>) => void,
): void {
  const { cells, stride, rowCount, weights, squaredLengths } = data;
  const width = columns.length;
  withArena((arena) => {
    const capacity = Math.min(rowCount, Math.ceil(MAX_SAMPLE_CELLS / Math.min(width, 512)));
    const sample = arena.allocate(Float64Array, capacity * width + 4, UNCLEARED);
    const sampleWeights = arena.allocate(Float64Array, capacity, UNCLEARED);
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
    while (job.nextRow < rowCount) {
      arena.run(sampleRows, job, ONE_TASK);
      if (job.sampleCount > 0) use(new Dense(sample, job.sampleCount, width), sampleWeights);
    }
  });
}

/** Σ w × first × second × x xᵀ, over some columns. */
function weightedProducts(data: Standardized, columns: Int32Array, factors: RowFactors): Float64Array {
  const width = columns.length;
  let total: Float64Array | undefined;
  forEachBlock(data, columns, factors, ({ cells, rowCount }, weights) => {
    const { products } = gram({ cells, rowCount }, { width, weights, centered: false });
    total = total ? addMultiple(total, 1, products) : products;
  });
  return total ?? new Float64Array(width * width);
}

/** Only some rows of that matrix: those at the given places among the columns. */
function someProducts(
  data: Standardized,
  columns: Int32Array,
  factors: RowFactors,
  places: Int32Array,
): Float64Array {
  return withArena((arena) => {
    const total = Dense.allocate(arena, places.length, columns.length);
    forEachBlock(data, columns, factors, (block, weights) =>
      withArena(() => {
        const weighted = Dense.allocate(arena, block.rowCount, places.length, UNCLEARED);
        const [cells, shares, into] = [block.cells.view, weights.view, weighted.cells.view];
        for (let row = 0, cell = 0; row < block.rowCount; row++) {
          for (let at = 0; at < places.length; at++)
            into[cell++] = shares[row] * cells[row * columns.length + places[at]];
        }
        multiply(weighted.transposed, block, total, { accumulate: true });
      }),
    );
    return total.toArray();
  });
}

/** Σ w p (1 - p) ‖x‖², for one class's probabilities: the trace of its block of the Hessian. */
function traceOf(data: Standardized, probabilities: Float64Array): number {
  const weights = data.weights.view;
  const squaredLengths = data.squaredLengths.view;
  let trace = 0;
  for (let row = 0; row < weights.length; row++)
    trace += weights[row] * probabilities[row] * (1 - probabilities[row]) * squaredLengths[row];
  return trace;
}

/** Two classes have the same. */
function classTraces(data: Standardized, probabilities: Float64Array, classCount: number): number[] {
  const ofClass = (code: number) => traceOf(data, probabilities.subarray(code * data.rowCount));
  if (classCount === 2) return new Array<number>(2).fill(ofClass(0));
  return Array.from({ length: classCount }, (_, code) => ofClass(code));
}

/** Overwrites the rows at some places of a symmetric matrix, and the columns to match. */
function setCross(square: Float64Array, size: number, places: Int32Array, rows: Float64Array): void {
  for (const [at, place] of places.entries()) {
    for (let other = 0; other < size; other++) {
      square[place * size + other] = rows[at * size + other];
      square[other * size + place] = rows[at * size + other];
    }
  }
}

/**
 * This Hessian is the same at every point, and a working set mostly keeps its columns from step to step, and
 * along a path. So the function remembers its last answer, and computes only what the newcomers add.
 */
export function squaredLossHessian(data: Standardized): (columns: Int32Array) => Float64Array {
  let known: { columns: Int32Array; products: Float64Array } | undefined;

  function productsOf(columns: Int32Array, factors: RowFactors): Float64Array {
    const knownPlaces = new Map(Array.from(known?.columns ?? [], (column, place) => [column, place]));
    const newcomers = indexesWhere(columns.length, (at) => !knownPlaces.has(columns[at]));
    // Of the whole matrix, only one triangle need be computed.
    if (!known || 2 * newcomers.length >= columns.length) return weightedProducts(data, columns, factors);
    const places = columns.map((column) => knownPlaces.get(column) ?? 0);
    const products = submatrix(known.products, known.columns.length, places);
    if (newcomers.length > 0)
      setCross(products, columns.length, newcomers, someProducts(data, columns, factors, newcomers));
    return products;
  }

  return (columns) =>
    withArena((arena) => {
      const ones = arena.allocate(Float64Array, data.rowCount, UNCLEARED);
      ones.view.fill(1);
      const factors = { first: ones, second: ones, threshold: 0 };
      known = { columns, products: hessianFromPairs(1, columns.length, () => productsOf(columns, factors)) };
      return known.products.slice();
    });
}

/** Few rows are in doubt between any one pair of classes, so a sample by importance is small, and keeps the sum semidefinite. */
export function logLossHessian(
  data: Standardized,
  probabilities: Span<Float64Array>,
  columns: Int32Array,
  effort: number,
): Float64Array {
  const { rowCount } = data;
  const classCount = probabilities.length / rowCount;
  const sampleSize = effort * columns.length;
  const isExact = sampleSize >= rowCount * (classCount - 1);
  const traces = isExact ? undefined : classTraces(data, probabilities.view, classCount);
  return hessianFromPairs(outputsFor(classCount), columns.length, (k, l) =>
    weightedProducts(data, columns, {
      first: probabilities.from(k * rowCount),
      second: probabilities.from(l * rowCount),
      threshold: traces ? Math.min(traces[k], traces[l]) / sampleSize : 0,
    }),
  );
}
