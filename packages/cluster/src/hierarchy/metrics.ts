import type { Arena } from "@ml/core/authoring";
import { type Metric, type NeighborIndex, toPoints } from "@ml/core/neighbors";
import { normalize, type Points } from "../frame.js";
import { COSINE, EUCLIDEAN, MANHATTAN } from "../generated/hierarchy.js";

/** A distance between rows, as the kernels know it. */
export interface RowMetric {
  readonly code: number;
  /** Brings the rows into the arena, where their distances are in multiples of `unit`. */
  load(arena: Arena, rows: NeighborIndex): { points: Points; unit: number };
  /** From the kernels' sum over the columns. */
  distanceOf(sum: number): number;
}

/** Shifting a column changes the rounding of its differences, and so which of two tied pairs R would merge first. */
const SPREADS_WORTH_A_SHIFT = 1000;

function loadPositions(arena: Arena, { cells, rowCount, width }: NeighborIndex) {
  const points = { cells: arena.copy(Float64Array, cells), rowCount, width };
  return { points, unit: normalize(arena, points, SPREADS_WORTH_A_SHIFT).unit };
}

/** For rows of length 1, the cosine distance is half the squared Euclidean one. */
function loadDirections(arena: Arena, rows: NeighborIndex) {
  const { cells, rowCount, width } = toPoints(rows.cells, rows.width, "cosine");
  return { points: { cells: arena.copy(Float64Array, cells), rowCount, width }, unit: 0.5 };
}

export const ROW_METRICS: Readonly<Record<Metric, RowMetric>> = {
  euclidean: { code: EUCLIDEAN, load: loadPositions, distanceOf: (sum) => Math.sqrt(sum) },
  manhattan: { code: MANHATTAN, load: loadPositions, distanceOf: (sum) => sum },
  cosine: { code: COSINE, load: loadDirections, distanceOf: (sum) => sum },
};
