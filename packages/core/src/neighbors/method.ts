import { Query, Search, TASK_QUERIES, TILE_QUERIES } from "../generated/neighbors.js";
import type { Arena, RunOptions } from "../runtime/arena.js";
import type { Span } from "../runtime/heap.js";
import { withArena } from "../runtime/lifetime.js";
import { type RowSource, rowsPerBlock, streamRows } from "../runtime/streamRows.js";
import { metricCode, type Points } from "./points.js";

/** A kernel may read a few cells past the last row. */
export const OVERREAD = 8;

/** Runs a method's kernel on the block of queries that its search describes. */
export type RunSearch = (options: RunOptions) => void;

/** A way to propose rows to queries: the k-d tree, or the scan. */
export interface Method {
  readonly points: Points;
  /** Brings its data into the arena. Call it before any other allocation, so that they stay there. */
  open(arena: Arena): (search: Search) => RunSearch;
  /** About how long a query takes that computes `work` distances in 64 bits. */
  nanoseconds(work: number): number;
}

/** What to look for. The kernels' `query.ts` explains the goals. */
export interface Request {
  readonly goal: number;
  readonly radius: number;
  /** The slots for each query's results. */
  readonly capacity: number;
  /** For the goal DENSE: the weight that is enough, and that of each row. */
  readonly enough?: number;
  readonly weights?: Float64Array;
  /** For the goal CONNECT, which changes them. */
  readonly parents?: Int32Array;
}

/** The answers to a block of queries. Its arrays are reused for the next block. */
export interface Answers {
  readonly start: number;
  readonly queryCount: number;
  readonly counts: Span<Int32Array>;
  /** Query q's results begin at `slots[q]`. */
  readonly slots: Span<Int32Array>;
  readonly rows: Span<Int32Array>;
  readonly distances: Span<Float64Array>;
}

/** `askAgain` repeats the block's search with the slots that `capacityOf` gives each query. */
export type UseAnswers = (
  answers: Answers,
  askAgain: (capacityOf: (query: number) => number) => Answers,
) => void;

const MAX_BLOCK_SLOTS = 2 ** 20;
const MAX_BLOCK_QUERIES = 4096;

/** Whole tiles, and a few tasks for each thread. No result depends on this. */
function queriesPerTask(queryCount: number, threadCount: number): number {
  return Math.min(TASK_QUERIES, TILE_QUERIES * Math.ceil(queryCount / (2 * threadCount * TILE_QUERIES)));
}

/** Answers the queries a block at a time, and gives about how many nanoseconds that took. */
export function runQueries(method: Method, request: Request, queries: RowSource, use?: UseAnswers): number {
  const { width, metric, rowCount } = method.points;
  const { goal, radius, capacity, enough = 0, weights, parents } = request;
  const blockRows = Math.min(
    queries.rowCount,
    Math.min(MAX_BLOCK_QUERIES, 4 * rowsPerBlock(width)),
    Math.max(TASK_QUERIES, Math.floor(MAX_BLOCK_SLOTS / capacity)),
  );
  return withArena((arena) => {
    const prepare = method.open(arena);
    const perTask = queriesPerTask(blockRows, arena.threadCount);
    const work = arena.allocate(Float64Array, Math.ceil(blockRows / perTask), { cleared: false });
    const search = arena.struct(Search, { goal, metric: metricCode(metric), width, radius, enough, work });
    search.queriesPerTask = perTask;
    search.queries = arena.records(Query, TASK_QUERIES * arena.threadCount, { cleared: false });
    if (weights) search.weights = arena.copy(Float64Array, weights);
    const sharedParents = parents && arena.copy(Int32Array, parents);
    if (sharedParents) search.parents = sharedParents;
    const run = prepare(search);
    // Until a block has been measured, a guess decides whether to share the work among threads.
    let nanosecondsEach = method.nanoseconds(Math.min(rowCount, 50 * (width + capacity)));
    let total = 0;

    streamRows(arena, queries, { width, blockRows }, ({ cells, start, rowCount: queryCount, readNext }) => {
      const tasks = Math.ceil(queryCount / perTask);
      search.points = cells;
      search.firstQuery = start;
      search.queryCount = queryCount;
      function ask(capacityOf: (query: number) => number, meanwhile?: () => void): Answers {
        const answers = allocateAnswers(arena, search, capacityOf);
        run({ tasks, nanoseconds: queryCount * nanosecondsEach, meanwhile });
        return answers;
      }
      withArena(() => {
        const answers = ask(() => capacity, readNext);
        let workDone = 0;
        for (let task = 0; task < tasks; task++) workDone += work.view[task];
        nanosecondsEach = method.nanoseconds(workDone / queryCount);
        total += queryCount * nanosecondsEach;
        use?.(answers, ask);
      });
    });
    if (sharedParents) parents.set(sharedParents.view);
    return total;
  });
}

function allocateAnswers(arena: Arena, search: Search, capacityOf: (query: number) => number): Answers {
  const { queryCount, firstQuery } = search;
  const slots = arena.allocate(Int32Array, queryCount + 1, { cleared: false });
  const starts = slots.view;
  let slotCount = 0;
  starts[0] = 0;
  for (let query = 0; query < queryCount; query++) {
    slotCount += capacityOf(query);
    starts[query + 1] = slotCount;
  }
  const counts = arena.allocate(Int32Array, queryCount, { cleared: false });
  const distances = arena.allocate(Float64Array, slotCount, { cleared: false });
  const rows = arena.allocate(Int32Array, slotCount, { cleared: false });
  search.slots = slots;
  search.counts = counts;
  search.distances = distances;
  search.rows = rows;
  return { start: firstQuery, queryCount, counts, slots, rows, distances };
}
