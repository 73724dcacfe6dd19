// A search for many neighbours that first guesses how far they reach. The kernels' `guess.ts` says why.
import { askMissed, askOfSample, askWithinGuess, GuessJob, type Search } from "../generated/neighbors.js";
import { type Arena, ONE_TASK } from "../runtime/arena.js";
import type { Method, RunSearch } from "./method.js";

const SAMPLE_SHARE = 1 / 32;
/** The sample's part of the true neighbours is about Poisson. So many deviations are exceeded once in 200 queries. */
const DEVIATIONS = 2.5;
const MIN_NEIGHBORS = 24;
/** About how many rows a guess spares from being measured, and what share of a scan it adds, with the misses of sorted data. */
const SPARED_PER_NEIGHBOR = 4;
const ADDED_SCANNING = 0.15;

/** Whether guessing saves more measuring than it adds scanning. */
export function paysToGuess(scan: Method, neighborCount: number, chunkCount: number): boolean {
  if (neighborCount < MIN_NEIGHBORS || SAMPLE_SHARE * chunkCount < 1) return false;
  return scan.nanoseconds(SPARED_PER_NEIGHBOR * neighborCount) > (1 + ADDED_SCANNING) * scan.nanoseconds(0);
}

/** `scanOf` gives a search of the first so many chunks. */
export function searchWithGuess(
  arena: Arena,
  search: Search,
  { neighborCount, chunkCount }: { neighborCount: number; chunkCount: number },
  scanOf: (turnCount: number) => RunSearch,
): RunSearch {
  const sampleChunks = Math.floor(SAMPLE_SHARE * chunkCount);
  const share = sampleChunks / chunkCount;
  const job = arena.struct(GuessJob, {});
  job.search = search;
  job.sampleRank = Math.ceil(share * neighborCount + DEVIATIONS * Math.sqrt(share * neighborCount)) + 1;
  return (options, block) => {
    const { tasks, nanoseconds } = options;
    arena.run(askOfSample, job, ONE_TASK);
    scanOf(sampleChunks)({ tasks, nanoseconds: share * nanoseconds }, block);
    arena.run(askWithinGuess, job, ONE_TASK);
    scanOf(chunkCount)(options, block);
    arena.run(askMissed, job, ONE_TASK);
    if (job.hasMissed) scanOf(chunkCount)({ tasks, nanoseconds }, block);
  };
}
