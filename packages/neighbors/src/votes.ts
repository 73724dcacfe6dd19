// What the classifier and the regressor share: each query's neighbours, and how much each one counts.
import type { DesignRows } from "@ml/core/authoring";
import { parseSaved, requireSound } from "@ml/core/authoring";
import * as v from "valibot";
import { type Memory, memorize, packMemory, requireEnoughRows, unpackMemory } from "./memory.js";
import { type KnnOptions, WEIGHTINGS } from "./options.js";

export interface Voters extends Memory {
  readonly weights: KnnOptions["weights"];
}

/** The neighbours of the queries from `start` on: `nNeighbors` for each in turn. */
export interface Ballot {
  readonly start: number;
  readonly rows: Int32Array;
  /** From 0 to 1, and 1 for the nearest. */
  readonly weights: Float64Array;
}

/**
 * Replaces distances by nearest / distance. That is in proportion to 1 / distance and cannot overflow;
 * and if some neighbours are at distance 0, they alone count.
 */
function invertDistances(distances: Float64Array, k: number): Float64Array {
  for (let first = 0; first < distances.length; first += k) {
    const nearest = distances[first];
    for (let place = first; place < first + k; place++) {
      distances[place] = distances[place] === nearest ? 1 : nearest / distances[place];
    }
  }
  return distances;
}

export function collectVotes(
  { index, nNeighbors, weights }: Voters,
  queries: DesignRows,
  count: (ballot: Ballot) => void,
): void {
  index.eachNearest(queries, nNeighbors, (start, { rows, distances }) =>
    count({
      start,
      rows,
      weights: weights === "uniform" ? distances.fill(1) : invertDistances(distances, nNeighbors),
    }),
  );
}

export function enrolVoters(rows: DesignRows, options: KnnOptions): Voters {
  const memory = memorize(rows, options);
  requireEnoughRows(rows.design.type, options.nNeighbors, rows.rowCount);
  return { ...memory, weights: options.weights };
}

export function packVoters(voters: Voters): object {
  return { weights: voters.weights, ...packMemory(voters) };
}

export function unpackVoters(type: string, saved: unknown, targetCount: number): Voters {
  const memory = unpackMemory(type, saved);
  requireSound(memory.index.rowCount === targetCount, "its targets do not match its rows");
  requireSound(memory.nNeighbors <= targetCount, "it has fewer rows than neighbours");
  return { ...memory, ...parseSaved(saved, { weights: v.picklist(WEIGHTINGS) }) };
}
