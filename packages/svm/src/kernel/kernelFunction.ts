import { type Arena, sum } from "@ml/core/authoring";
import {
  KernelFunction,
  LINEAR,
  POINT_MULTIPLE,
  POLYNOMIAL,
  RADIAL,
  SIGMOID,
} from "../generated/kernelMachine.js";
import { requireNoOverflow } from "../shared/scaling.js";
import type { KernelMachineOptions } from "./options.js";

/** A kernel with all its numbers settled. */
export interface Similarity extends Pick<KernelMachineOptions, "kernel" | "degree" | "coef0"> {
  readonly gamma: number;
  /** Whether kernel values are computed in 32 bits. Sums of them always have 64. */
  readonly single: boolean;
}

/** Below this many cells, 32 bits would save no time worth having. */
const FEWEST_CELLS_FOR_SINGLE = 2000;

export function padPoints(count: number): number {
  return POINT_MULTIPLE * Math.ceil(count / POINT_MULTIPLE);
}

export function bytesPerValue({ single }: Similarity): number {
  return single ? 4 : 8;
}

/** A rough time for one kernel value. */
export function valueNanoseconds(similarity: Similarity, width: number): number {
  return (bytesPerValue(similarity) * (10 + width)) / 40;
}

export function uploadKernel(arena: Arena, similarity: Similarity, width: number): KernelFunction {
  const { kernel, gamma, degree, coef0, single } = similarity;
  const kind = { linear: LINEAR, poly: POLYNOMIAL, rbf: RADIAL, sigmoid: SIGMOID }[kernel];
  return arena.struct(KernelFunction, { kind, gamma, degree, coef0, single, width });
}

function pooledVariance(cells: Float64Array, weights: Float64Array): number {
  const width = cells.length / weights.length;
  const total = width * sum(weights);
  const meanOf = (term: (cell: number) => number) =>
    cells.reduce((mean, cell, place) => mean + (weights[Math.floor(place / width)] / total) * term(cell), 0);
  const mean = meanOf((cell) => cell - cells[0]);
  return meanOf((cell) => (cell - cells[0] - mean) ** 2);
}

export function resolveGamma(
  { gamma }: KernelMachineOptions,
  cells: Float64Array,
  weights: Float64Array,
): number {
  if (typeof gamma === "number") return gamma;
  const auto = weights.length / cells.length;
  const scaled = gamma === "scale" ? auto / pooledVariance(cells, weights) : auto;
  return Number.isFinite(scaled) ? scaled : auto;
}

export interface Extremes {
  readonly rowCount: number;
  readonly width: number;
  readonly greatestCell: number;
  readonly greatestCost: number;
}

/** Chooses the precision, and refuses rows on which the kernel would overflow. */
export function settleSimilarity(
  type: string,
  { kernel, degree, coef0, tol }: KernelMachineOptions,
  gamma: number,
  { rowCount, width, greatestCell, greatestCost }: Extremes,
): Similarity {
  requireNoOverflow(type, greatestCell, "X");
  if (kernel === "poly") {
    const greatestValue = (gamma * width * greatestCell ** 2 + Math.abs(coef0)) ** degree;
    requireNoOverflow(type, Math.sqrt(greatestValue), "the polynomial kernel");
  }
  // Rounding a cell to 32 bits moves a radial kernel's value by about 2⁻²⁴ √γ |cell|, and the rest of
  // the arithmetic by 2⁻²³. Times a coefficient, that must stay far below the tolerance.
  const error = 2 ** -24 * (2 + Math.sqrt(gamma) * greatestCell) * Math.max(1, greatestCost);
  const isInRange = gamma > 1e-20 && gamma < 1e20;
  const single =
    kernel === "rbf" && isInRange && error < tol / 20 && rowCount * width >= FEWEST_CELLS_FOR_SINGLE;
  return { kernel, gamma, degree, coef0, single };
}
