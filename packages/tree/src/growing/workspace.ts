// Allocates the room in which the kernels grow a tree.
import { type Arena, type Records, UNCLEARED } from "@ml/core/authoring";
import { type BinnedRows, evenBounds } from "../binning/binnedRows.js";
import { MAX_BINS } from "../generated/bin.js";
import {
  BIN_SET_WORDS,
  BLOCK_ROWS,
  Block,
  Frontier,
  Group,
  MAX_STRIPE_WIDTH,
  Range,
  Scan,
  Scratch,
  Search,
  Split,
} from "../generated/grow.js";
import { affordableHistograms, histogramBytes, histogramCapacity } from "./memory.js";
import type { Rules } from "./rules.js";

const MIN_ROWS_PER_SHARD = 2048;

/** Divides each stripe into `parts` groups, or into single features if it has fewer. */
function groupFeatures(arena: Arena, { stripeBounds }: BinnedRows, parts: number): Records<Group> {
  const starts = stripeBounds.slice(1).flatMap((end, stripe) => {
    const start = stripeBounds[stripe];
    return evenBounds(start, end, Math.min(parts, end - start)).slice(0, -1);
  });
  const groups = arena.records(Group, starts.length);
  for (const [index, start] of starts.entries()) {
    Object.assign(groups.at(index), { start, end: starts[index + 1] ?? stripeBounds.at(-1) });
  }
  return groups;
}

export function allocateScratches(arena: Arena): Records<Scratch> {
  const scratches = arena.records(Scratch, arena.threadCount);
  for (let thread = 0; thread < arena.threadCount; thread++) {
    Object.assign(scratches.at(thread), {
      scan: arena.struct(Scan, {
        bounds: arena.allocate(Float64Array, 1 + MAX_BINS).from(1),
        sortedSums: arena.allocate(Float64Array, 2 * MAX_BINS),
        sortKeys: arena.allocate(BigInt64Array, MAX_BINS),
      }),
      block: arena.struct(Block, {}),
      gatheredSums: arena.allocate(Float64Array, 2 * BLOCK_ROWS, UNCLEARED),
      gatheredBins: arena.allocate(Uint8Array, MAX_STRIPE_WIDTH * BLOCK_ROWS, UNCLEARED),
      sideValues: arena.allocate(Float64Array, 2),
    });
  }
  return scratches;
}

function allocateSearches(arena: Arena, count: number, featureCount: number, groupCount: number) {
  const searches = arena.records(Search, count);
  for (let index = 0; index < count; index++) {
    const splits = arena.records(Split, groupCount);
    for (let group = 0; group < groupCount; group++)
      splits.at(group).rightBins = arena.allocate(Uint32Array, BIN_SET_WORDS, UNCLEARED);
    const allowed = arena.allocate(Uint8Array, featureCount, UNCLEARED);
    allowed.view.fill(1);
    Object.assign(searches.at(index), { splits, allowed });
  }
  return searches;
}

function allocateFrontier(
  arena: Arena,
  { featureCount, maxNodes }: Rules,
  { slots, batchSize, groupCount }: { slots: number; batchSize: number; groupCount: number },
): Frontier {
  const histograms = Array.from({ length: slots }, () =>
    arena.allocate(Uint8Array, histogramBytes(featureCount), UNCLEARED),
  );
  return arena.struct(Frontier, {
    waiting: arena.allocate(Int32Array, maxNodes / 2, UNCLEARED),
    dividing: arena.allocate(Int32Array, batchSize),
    searches: allocateSearches(arena, 2 * batchSize, featureCount, groupCount),
    built: arena.allocate(Int32Array, 2 * batchSize),
    freeHistograms: arena.copy(
      Uint32Array,
      histograms.map(({ address }) => address),
    ),
    freeCount: slots,
  });
}

/** The other fields of a `Tree` that `threadCount` threads share, and the most nodes that they may build by shards. */
export function allocateWorkspace(arena: Arena, data: BinnedRows, rules: Rules, threadCount: number) {
  const { rowCount, featureCount, maxNodes } = rules;
  const shardCount = Math.max(1, Math.min(threadCount, Math.floor(rowCount / MIN_ROWS_PER_SHARD)));
  const stripes = groupFeatures(arena, data, 1);
  const shareEvenly = stripes.length % threadCount === 0 || stripes.length > 4 * threadCount;
  const groups = shareEvenly ? stripes : groupFeatures(arena, data, threadCount);
  const capacity = histogramCapacity(featureCount, maxNodes / 2, arena.threadCount / threadCount);
  // One node at a time is depth first, which keeps the fewest histograms in the cache.
  const batchSize = threadCount === 1 || rules.isBestFirst ? 1 : capacity.batchSize;
  const maxShardedNodes =
    shardCount > 1
      ? Math.min(batchSize, Math.floor(affordableHistograms(featureCount) / (shardCount - 1)))
      : 0;
  const shardBytes = maxShardedNodes * (shardCount - 1) * histogramBytes(featureCount);
  const fields = {
    ...{ shardCount, stripes, stripeCount: stripes.length, groups, groupCount: groups.length, batchSize },
    frontier: allocateFrontier(arena, rules, { slots: capacity.slots, batchSize, groupCount: groups.length }),
    magnitudes: arena.allocate(Float64Array, 2 * rules.blockCount),
    rows: arena.allocate(Int32Array, rowCount, UNCLEARED),
    spareRows: arena.allocate(Int32Array, rowCount, UNCLEARED),
    ranges: arena.records(Range, maxNodes * shardCount, UNCLEARED),
    shardHistograms: arena.allocate(Float64Array, shardBytes / 8, UNCLEARED),
  };
  return { fields, maxShardedNodes };
}
