// X for the linear solver: one scaled copy in the arena, dense or sparse.
import {
  type Arena,
  type Design,
  type DesignRows,
  requireMemory,
  roundUp,
  sum,
  UNCLEARED,
} from "@ml/core/authoring";
import { isWorthCompressing, type Line, measureSparse, storeSparse } from "@ml/core/solvers";
import { Rows } from "../generated/linearMachine.js";
import {
  divisorFor,
  measureColumns,
  requireNoOverflow,
  Scaler,
  type Scaling,
  sampleCorrection,
  type Treatment,
  treatmentsOf,
} from "../shared/scaling.js";
import { mergeEqualRows, mergeEqualSparseRows, type TrainingSet } from "../shared/trainingSet.js";

interface Request {
  readonly targets: ArrayLike<number>;
  readonly weights?: Float64Array;
  readonly scale: boolean | "auto";
}

export interface LinearTraining {
  readonly rows: Rows;
  /** How many numbers a row holds, on average. */
  readonly cellsPerRow: number;
  readonly set: TrainingSet;
  /** From the parameters of a plane, w and then b. */
  lineOf(parameters: Float64Array): Line;
}

export function padToFour(count: number): number {
  return roundUp(count, 4);
}

/** The length of a row, and of a plane's parameters, with the intercept and padding. */
function strideFor(width: number): number {
  return padToFour(width + 1);
}

export function requireLinearMemory(source: DesignRows, machineCount = 1): void {
  const { rowCount, design } = source;
  const rowBytes = isWorthCompressing(source) ? 12 * (source.storedPerRow + 1) : 8 * strideFor(design.width);
  const bytes = rowCount * (rowBytes + 100) + 8 * machineCount * (rowCount + design.width);
  requireMemory(bytes, () => `${design.type} on ${rowCount} × ${design.width}`);
}

/** X counts as text with so many columns of numbers, of which at most this share is not 0 in a row. */
const MIN_TEXT_WIDTH = 100;
const MAX_TEXT_DENSITY = 0.1;

function countNonzeros(values: Float64Array, start: number, end: number): number {
  let count = 0;
  for (let place = start; place < end; place++) count += Number(values[place] !== 0);
  return count;
}

/**
 * Standardised, a rare word would outweigh every other column, as a rare level would. The cells decide it, and not
 * their container, so that a sparse matrix and its dense copy give the same model.
 */
function looksLikeText(
  { width, indicators }: Design,
  { weights }: TrainingSet,
  nonzerosAt: (place: number) => number,
): boolean {
  if (indicators || width < MIN_TEXT_WIDTH) return false;
  let spare = MAX_TEXT_DENSITY * width * sum(weights);
  for (let place = 0; place < weights.length && spare >= 0; place++)
    spare -= weights[place] * nonzerosAt(place);
  return spare >= 0;
}

function unscaler({ origins, offsets, deviations }: Scaling): LinearTraining["lineOf"] {
  const centers = origins.map((origin, column) => origin + offsets[column]);
  return (parameters) => {
    const coefficients = new Float64Array(centers.length);
    let valueAtCenters = parameters[centers.length];
    for (let column = 0; column < centers.length; column++) {
      coefficients[column] = parameters[column] / deviations[column];
      // The centre is the mean only up to rounding.
      valueAtCenters += coefficients[column] * (centers[column] - origins[column] - offsets[column]);
    }
    return { coefficients, centers, valueAtCenters };
  };
}

function uploadDense(arena: Arena, source: DesignRows, { targets, weights, scale }: Request): LinearTraining {
  const { design, rowCount } = source;
  const { width } = design;
  const stride = strideFor(width);
  const cells = arena.allocate(Float64Array, padToFour(rowCount) * stride, UNCLEARED);
  source.read(0, rowCount, cells.view, 0);
  const { view } = cells;
  const set = mergeEqualRows(view, width, targets, weights);
  const nonzerosAt = (place: number) => countNonzeros(view, place * width, (place + 1) * width);
  const isText = scale === "auto" && looksLikeText(design, set, nonzerosAt);
  const treatments = isText
    ? new Array<Treatment>(width).fill("limit")
    : treatmentsOf(design, scale !== false, "center");
  const scaling = measureColumns(cells, set.weights, treatments);
  const scaler = new Scaler(arena, scaling, { stride, rounded: scale !== false && !isText });
  requireNoOverflow(design.type, scaler.apply(cells, set.count), "X");
  cells.view.fill(0, set.count * stride, padToFour(set.count) * stride);
  return {
    rows: arena.struct(Rows, { cells, count: set.count, stride, interceptColumn: width }),
    set,
    cellsPerRow: stride,
    lineOf: unscaler(scaling),
  };
}

function uploadSparse(
  arena: Arena,
  source: DesignRows,
  { targets, weights, scale }: Request,
): LinearTraining {
  const { design } = source;
  const matrix = source.toSparse();
  const set = mergeEqualSparseRows(matrix, targets, weights);
  const mergedWeights = new Float64Array(matrix.rowCount);
  for (let place = 0; place < set.count; place++) mergedWeights[set.firstRows[place]] = set.weights[place];
  const measured = measureSparse(arena, matrix, { weights: mergedWeights, intercept: true });

  const { rowStarts, values } = matrix;
  const nonzerosAt = (place: number) =>
    countNonzeros(values, rowStarts[set.firstRows[place]], rowStarts[set.firstRows[place] + 1]);
  const isText = scale === "auto" && looksLikeText(design, set, nonzerosAt);
  const ofNumbers = isText ? "limit" : scale ? "standardise" : "center";
  const treatments = design.indicators && treatmentsOf(design, scale !== false, "center");
  const correction = Math.sqrt(sampleCorrection(set.weights));
  const scales = measured.deviations.map((deviation, slot) => {
    if (deviation === 0) return 0;
    const divisor = divisorFor(treatments?.[measured.used[slot]] ?? ofNumbers, correction * deviation);
    requireNoOverflow(design.type, deviation / divisor, "X");
    return 1 / divisor;
  });
  const { rows: stored, lineOf } = storeSparse(arena, measured, scales);
  // The rows that were merged into others are empty, so leaving them out moves no cell.
  const starts = stored.rowStarts.view;
  for (let place = 0; place < set.count; place++) starts[place + 1] = starts[set.firstRows[place] + 1];
  const rows = arena.struct(Rows, {
    isSparse: true,
    sparse: stored.struct,
    count: set.count,
    stride: strideFor(scales.length),
    interceptColumn: scales.length,
  });
  return { rows, set, cellsPerRow: starts[set.count] / set.count, lineOf };
}

/** Columns are centred, unless that would fill them: with a free intercept it changes nothing, and it saves digits. */
export function uploadRows(arena: Arena, source: DesignRows, request: Request): LinearTraining {
  return (isWorthCompressing(source) ? uploadSparse : uploadDense)(arena, source, request);
}
