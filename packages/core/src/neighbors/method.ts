import type { Search } from "../generated/neighbors.js";
import type { Arena, RunOptions } from "../runtime/arena.js";
import type { RowBlock } from "../runtime/streamRows.js";
import type { Points } from "./points.js";

/** A kernel may read a few cells past the last row. */
export const OVERREAD = 16;

/** Runs a method's kernel on the block of queries that its search describes. */
export type RunSearch = (options: RunOptions, block: RowBlock) => void;

/** Makes a method's job for a search in which each query has `capacity` slots. */
export type AttachSearch = (search: Search, capacity: number) => RunSearch;

/** A way to propose rows to queries: the k-d tree, the scan, or the shortlist. */
export interface Method {
  readonly points: Points;
  /** Brings its data into the arena. Call it before any other allocation, so that they stay there. */
  open(arena: Arena): AttachSearch;
  /** About how long a query takes that computes `work` distances in 64 bits. */
  nanoseconds(work: number): number;
}
