import type { Arena } from "@ml/core/authoring";
import type { Metric, NeighborIndex } from "@ml/core/neighbors";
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
function loadDirections(arena: Arena, { cells, rowCount, width }: NeighborIndex) {
  // One more column puts a row of zeros at right angles to all others.
  const directions = arena.allocate(Float64Array, rowCount * (width + 1));
  for (let row = 0; row < rowCount; row++) {
    const own = cells.subarray(row * width, (row + 1) * width);
    const length = own.reduce((total, cell) => Math.hypot(total, cell), 0);
    if (length > 0)
      directions.view.set(
        own.map((cell) => cell / length),
        row * (width + 1),
      );
    else directions.view[row * (width + 1) + width] = 1;
  }
  return { points: { cells: directions, rowCount, width: width + 1 }, unit: 0.5 };
}

export const ROW_METRICS: Readonly<Record<Metric, RowMetric>> = {
  euclidean: { code: EUCLIDEAN, load: loadPositions, distanceOf: (sum) => Math.sqrt(sum) },
  manhattan: { code: MANHATTAN, load: loadPositions, distanceOf: (sum) => sum },
  cosine: { code: COSINE, load: loadDirections, distanceOf: (sum) => sum },
};
