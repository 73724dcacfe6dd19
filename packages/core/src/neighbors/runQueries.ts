import {
  beginQueries,
  finishQueries,
  Query,
  Search,
  TASK_QUERIES,
  TILE_QUERIES,
} from "../generated/neighbors.js";
import { sum } from "../math/statistics.js";
import { type Arena, ONE_TASK, UNCLEARED } from "../runtime/arena.js";
import type { Span } from "../runtime/heap.js";
import { withArena } from "../runtime/lifetime.js";
import { type RowBlock, type RowSource, rowsPerBlock, streamRows } from "../runtime/streamRows.js";
import type { Method, RunSearch } from "./method.js";
import { metricCode } from "./points.js";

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
  return Math.min(TASK_QUERIES, TILE_QUERIES * Math.ceil(queryCount / (4 * threadCount * TILE_QUERIES)));
}

/** A request in the arena, put to one block of queries after another. */
class BlockSearch {
  /** As measured on the last block. At first it is a guess, which decides only whether to use threads. */
  nanosecondsPerQuery: number;
  readonly parents: Span<Int32Array> | undefined;
  readonly #search: Search;
  readonly #run: RunSearch;
  readonly #work: Span<Float64Array>;

  constructor(
    private readonly arena: Arena,
    private readonly method: Method,
    { goal, radius, capacity, enough = 0, weights, parents }: Request,
    blockRows: number,
  ) {
    const { width, metric, rowCount } = method.points;
    const attach = method.open(arena);
    // Fields are set one by one because that is several times faster, which a single query feels.
    const search = arena.struct(Search, {});
    search.goal = goal;
    search.metric = metricCode(metric);
    search.width = width;
    search.radius = radius;
    search.enough = enough;
    search.queriesPerTask = queriesPerTask(blockRows, arena.threadCount);
    search.queries = arena.records(Query, blockRows, UNCLEARED);
    if (weights) search.weights = arena.copy(Float64Array, weights);
    this.parents = parents && arena.copy(Int32Array, parents);
    if (this.parents) search.parents = this.parents;
    // The scan may divide a few tasks among all the threads.
    this.#work = arena.allocate(
      Float64Array,
      Math.ceil(blockRows / search.queriesPerTask) + arena.threadCount,
      UNCLEARED,
    );
    search.work = this.#work;
    this.#search = search;
    this.#run = attach(search, capacity);
    this.nanosecondsPerQuery = method.nanoseconds(Math.min(rowCount, 50 * (width + capacity)));
  }

  ask(block: RowBlock, capacityOf: (query: number) => number, meanwhile?: () => void): Answers {
    const { arena } = this;
    const search = this.#search;
    const answers = allocateAnswers(arena, block, capacityOf);
    search.points = block.cells;
    search.firstQuery = block.start;
    search.queryCount = block.rowCount;
    search.slots = answers.slots;
    search.slotCount = answers.rows.length;
    search.counts = answers.counts;
    search.distances = answers.distances;
    search.rows = answers.rows;

    const tasks = Math.ceil(block.rowCount / search.queriesPerTask);
    this.#work.view.fill(0);
    arena.run(beginQueries, search, ONE_TASK);
    this.#run({ tasks, nanoseconds: block.rowCount * this.nanosecondsPerQuery, meanwhile }, block);
    arena.run(finishQueries, search, { tasks, nanoseconds: 20 * answers.rows.length });
    this.nanosecondsPerQuery = this.method.nanoseconds(sum(this.#work.view) / block.rowCount);
    return answers;
  }
}

function allocateAnswers(
  arena: Arena,
  { start, rowCount }: RowBlock,
  capacityOf: (query: number) => number,
): Answers {
  const slots = arena.allocate(Int32Array, rowCount + 1, UNCLEARED);
  const starts = slots.view;
  let slotCount = 0;
  starts[0] = 0;
  for (let query = 0; query < rowCount; query++) {
    slotCount += capacityOf(query);
    starts[query + 1] = slotCount;
  }
  return {
    start,
    slots,
    counts: arena.allocate(Int32Array, rowCount, UNCLEARED),
    distances: arena.allocate(Float64Array, slotCount, UNCLEARED),
    rows: arena.allocate(Int32Array, slotCount, UNCLEARED),
  };
}

/** Answers the queries a block at a time, and gives about how many nanoseconds that took. */
export function runQueries(method: Method, request: Request, queries: RowSource, use?: UseAnswers): number {
  const { width } = method.points;
  const blockRows = Math.min(
    queries.rowCount,
    Math.min(MAX_BLOCK_QUERIES, 8 * rowsPerBlock(width)),
    Math.max(TASK_QUERIES, Math.floor(MAX_BLOCK_SLOTS / request.capacity)),
  );
  return withArena((arena) => {
    const search = new BlockSearch(arena, method, request, blockRows);
    let nanoseconds = 0;
    streamRows(arena, queries, { width, blockRows }, (block) =>
      withArena(() => {
        const answers = search.ask(block, () => request.capacity, block.readNext);
        nanoseconds += block.rowCount * search.nanosecondsPerQuery;
        use?.(answers, (capacityOf) => search.ask(block, capacityOf));
      }),
    );
    if (search.parents) request.parents?.set(search.parents.view);
    return nanoseconds;
  });
}
