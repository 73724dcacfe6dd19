import {
  CONNECT,
  DENSE,
  NEAREST,
  TOUCH_BYTES,
  TouchJob,
  touchPages,
  WITHIN,
} from "../generated/neighbors.js";
import { indexes, roundUp } from "../math/indexes.js";
import { powerOfTwoBelow } from "../math/statistics.js";
import { countOf } from "../messages.js";
import { UNCLEARED } from "../runtime/arena.js";
import { withArena } from "../runtime/lifetime.js";
import { requireMemory } from "../runtime/memoryLimit.js";
import type { RowSource } from "../runtime/streamRows.js";
import { type Algorithm, Planner } from "./planner.js";
import { comparable, type Metric, rowsOf, toPoints } from "./points.js";
import { type Answers, type Request, runQueries, type UseAnswers } from "./runQueries.js";
import { suitsShortlist } from "./shortlist.js";

/** Rows of the index, nearest first, and of equally near ones the lowest first. */
export interface Neighbors {
  readonly rows: Int32Array;
  readonly distances: Float64Array;
}

/** A query with more neighbours than this within a radius is asked twice. */
const FIRST_CAPACITY = 256;
const BYTES_PER_NEIGHBOR = 12;
/** Fewer are read before a worker has started. */
const BYTES_WORTH_TOUCHING = 2 ** 25;

/** Refuses rows that could not be both kept and searched. Call it before reading them. */
export function requireIndexMemory(type: string, rowCount: number, width: number, indexCount = 1): void {
  requireMemory(
    indexCount * rowCount * (24 * width + 48),
    () => `${type} on ${countOf(rowCount, "row")} of ${countOf(width, "column")}`,
  );
}

/** While the caller works, other threads make real the pages of the arena that are about to be filled. */
function whileTouchingPages(byteLength: number, work: () => void): void {
  const tasks = Math.floor(byteLength / TOUCH_BYTES);
  withArena((arena) => {
    // An empty upload lets the arena evict first, so that these are the pages that the real one will get.
    arena.resident({}, () => undefined);
    const bytes = arena.allocate(Uint8Array, tasks * TOUCH_BYTES, UNCLEARED);
    arena.run(touchPages, arena.struct(TouchJob, { bytes }), {
      tasks,
      nanoseconds: tasks * TOUCH_BYTES,
      meanwhile: work,
    });
  });
}

function neighborsIn({ slots, rows, distances }: Answers, query: number, count: number): Neighbors {
  const start = slots.view[query];
  return {
    rows: rows.view.slice(start, start + count),
    distances: distances.view.slice(start, start + count),
  };
}

/** Exact searches among some rows. It keeps `cells`, which hold them one after another, and must not change. */
export class NeighborIndex {
  readonly rowCount: number;
  #knownPlanner: Planner | undefined;

  constructor(
    readonly cells: Float64Array,
    readonly width: number,
    readonly metric: Metric = "euclidean",
    readonly algorithm: Algorithm = "auto",
  ) {
    this.rowCount = cells.length / width;
  }

  /** It may grow a tree, so it waits until it is needed. */
  get #planner(): Planner {
    this.#knownPlanner ??= new Planner(toPoints(this.cells, this.width, this.metric), this.algorithm);
    return this.#knownPlanner;
  }

  /** An index with its own copy of the rows. */
  static read(source: RowSource, width: number, metric: Metric, algorithm: Algorithm): NeighborIndex {
    const cells = new Float64Array(source.rowCount * width);
    const readAll = () => source.read(0, source.rowCount, cells, 0);
    // The grid takes a quarter of the rows' room, and only the shortlist needs no copy beside it.
    const arenaShare = suitsShortlist(source.rowCount, width) ? 0.25 : 1.25;
    if (cells.byteLength < BYTES_WORTH_TOUCHING) readAll();
    else whileTouchingPages(arenaShare * cells.byteLength, readAll);
    return new NeighborIndex(cells, width, metric, algorithm);
  }

  /** Makes ready to find the k nearest, so that the first query takes no longer than later ones. */
  prepare(k: number): void {
    this.#planner.prepare({ goal: NEAREST, radius: Infinity, capacity: k });
  }

  /** The index's own rows, as queries. */
  get ownRows(): RowSource {
    return rowsOf(this.cells, this.width);
  }

  /**
   * Hands over the k nearest rows of each query, for a block of queries from `start` on. The arrays are
   * views, and last only for the call. There must be at least k rows.
   */
  eachNearest(queries: RowSource, k: number, use: (start: number, neighbors: Neighbors) => void): void {
    this.#ask({ goal: NEAREST, radius: Infinity, capacity: k }, queries, ({ start, rows, distances }) =>
      use(start, { rows: rows.view, distances: distances.view }),
    );
  }

  /** The k nearest rows of each query in turn. */
  nearest(queries: RowSource, k: number): Neighbors {
    const length = queries.rowCount * k;
    requireMemory(BYTES_PER_NEIGHBOR * length, () => `A list of ${length} neighbours`);
    const all = { rows: new Int32Array(length), distances: new Float64Array(length) };
    this.eachNearest(queries, k, (start, { rows, distances }) => {
      all.rows.set(rows, start * k);
      all.distances.set(distances, start * k);
    });
    return all;
  }

  /** Each query's nearest row, or -1 if none is within the radius. */
  nearestWithin(queries: RowSource, radius: number): Int32Array {
    const nearest = new Int32Array(queries.rowCount);
    this.#ask({ goal: NEAREST, radius, capacity: 1 }, queries, ({ start, counts, rows }) => {
      nearest.set(
        rows.view.map((row, query) => (counts.view[query] > 0 ? row : -1)),
        start,
      );
    });
    return nearest;
  }

  /** For each query, all rows at a distance of at most `radius`. */
  within(queries: RowSource, radius: number): Neighbors[] {
    const capacity = Math.min(this.rowCount, FIRST_CAPACITY);
    const lists: Neighbors[] = [];
    let total = 0;
    this.#ask({ goal: WITHIN, radius, capacity }, queries, (answers, askAgain) => {
      const counts = answers.counts.view.slice();
      total += counts.reduce((sum, count) => sum + count, 0);
      requireMemory(BYTES_PER_NEIGHBOR * total, () => `A list of at least ${total} neighbours`);
      const overflows = (count: number) => count > capacity;
      const longer = counts.some(overflows)
        ? askAgain((query) => (overflows(counts[query]) ? counts[query] : 0))
        : answers;
      for (const [query, count] of counts.entries())
        lists.push(neighborsIn(overflows(count) ? longer : answers, query, count));
    });
    return lists;
  }

  /** For each of its own rows, 1 if the rows within the radius, itself included, weigh at least `enough`; or else 0. */
  denseRows(radius: number, enough: number, weights?: Float64Array): Uint8Array {
    // Rounding up to 40 bits makes every sum exact, so that the order of the search cannot matter.
    const unit = powerOfTwoBelow(enough) * 2 ** -40;
    const rounded = weights?.map((weight) => roundUp(Math.min(weight, enough), unit));
    const request = { goal: DENSE, radius, capacity: 0, enough, weights: rounded };
    const isDense = new Uint8Array(this.rowCount);
    this.#ask(request, this.ownRows, ({ start, counts }) => isDense.set(counts.view, start));
    return isDense;
  }

  /** Numbers the groups of its rows that steps of at most `radius` connect, in the order of their first rows. */
  connectedGroups(radius: number): Int32Array {
    const parents = indexes(this.rowCount);
    this.#ask({ goal: CONNECT, radius, capacity: 0, parents }, this.ownRows);
    const groups = new Int32Array(this.rowCount);
    for (let row = 0, groupCount = 0; row < groups.length; row++) {
      groups[row] = parents[row] === row ? groupCount++ : groups[parents[row]];
    }
    return groups;
  }

  #ask(request: Request, queries: RowSource, use?: UseAnswers): void {
    if (queries.rowCount === 0) return;
    const method = this.#planner.choose(request, queries.rowCount);
    this.#planner.record(runQueries(method, request, comparable(queries, this.width, this.metric), use));
  }
}
