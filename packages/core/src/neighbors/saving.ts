// An index is saved as its rows. The tree or the grid is made again on loading, so no file can corrupt them.
import * as v from "valibot";
import { areFinite } from "../math/statistics.js";
import { parseSaved, requireSound } from "../saving/fields.js";
import { packNumbers, savedNumbers } from "../saving/packedNumbers.js";
import { NeighborIndex } from "./neighborIndex.js";
import { ALGORITHMS } from "./planner.js";
import { METRICS } from "./points.js";

/** An index as it stands in a saved model. */
export function packIndex({ metric, algorithm, cells }: NeighborIndex): object {
  return { metric, algorithm, cells: packNumbers(cells) };
}

/** Checks what `packIndex` wrote, and gives the index. */
export function unpackIndex(saved: unknown, width: number): NeighborIndex {
  const { metric, algorithm, cells } = parseSaved(saved, {
    metric: v.picklist(METRICS),
    algorithm: v.picklist(ALGORITHMS),
    cells: savedNumbers(),
  });
  requireSound(cells.length % width === 0, "its rows do not match its columns");
  requireSound(areFinite(cells), "a cell is not a finite number");
  return new NeighborIndex(cells, width, metric, algorithm);
}
