import { type Arena, extent } from "@ml/core/authoring";
import type { CartJob } from "../generated/cart.js";

/** Each tree draws `draws` rows with replacement from each stratum, with chances in proportion to their weights. */
export interface Bootstrap {
  readonly strata: readonly Int32Array[];
  readonly draws: number;
}

export function uploadBootstrap(
  arena: Arena,
  { strata, draws }: Bootstrap,
  weights: Float64Array,
): Partial<CartJob> {
  const { min, max } = extent(weights);
  const strataRows = arena.allocate(Int32Array, weights.length);
  const runningWeights = min < max ? arena.allocate(Float64Array, weights.length) : undefined;
  let end = 0;
  const ends = strata.map((rows) => {
    strataRows.view.set(rows, end);
    for (let place = 0, total = 0; runningWeights && place < rows.length; place++) {
      total += weights[rows[place]];
      runningWeights.view[end + place] = total;
    }
    end += rows.length;
    return end;
  });
  return {
    ...(runningWeights && { runningWeights }),
    strataCount: strata.length,
    strataEnds: arena.copy(Int32Array, ends),
    strataRows,
    drawsPerStratum: draws,
  };
}
