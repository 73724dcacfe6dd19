// What a search looks for. The tree and the scan only propose rows; a query judges them by their exact
// distance, so its result is the same whichever proposed them, and in whatever order.
import { Records, Span } from "../span";
import { distanceOf, greatestSum, pairSum } from "./distances";
import { join } from "./groups";
import { isFarther, makeHeap, sink, sortHeap } from "./heap";

/** The nearest rows within the radius, as many as there are slots. */
export const NEAREST: i32 = 0;
/** All rows within the radius. Those that find no slot are only counted. */
export const WITHIN: i32 = 1;
/** Whether the rows within the radius weigh `enough`. The count is then 1, and else 0. */
export const DENSE: i32 = 2;
/** The queries are the rows themselves: join each with those within the radius. */
export const CONNECT: i32 = 3;

/** The most queries in one task. */
export const TASK_QUERIES: i32 = 72;

/** A block of queries, with the places for their results. */
@unmanaged
export class Search {
  goal: i32;
  metric: i32;
  width: i32;
  radius: f64;

  points: Span<f64>;
  queryCount: i32;
  /** The number of the block's first query among all of them. */
  firstQuery: i32;
  queriesPerTask: i32;

  /** Query q has the slots of `rows` and `distances` from `slots[q]` up to `slots[q + 1]`. */
  slots: Span<i32>;
  slotCount: i32;
  rows: Span<i32>;
  distances: Span<f64>;
  counts: Span<i32>;
  /** For DENSE, or null if all are 1. Their sums must be exact, or the order of the rows would matter. */
  weights: Span<f64>;
  enough: f64;
  /** For CONNECT. */
  parents: Span<i32>;

  queries: Records<Query>;
  /** How many distances each task computed in 64 bits. */
  work: Span<f64>;

  @inline taskQueries(task: i32): Records<Query> {
    return this.queries.from(task * this.queriesPerTask);
  }

  @inline taskSize(task: i32): i32 {
    return min(this.queriesPerTask, this.queryCount - task * this.queriesPerTask);
  }
}

/** One query, while it is being answered. */
@unmanaged
export class Query {
  search: Search;
  index: i32;
  point: Span<f64>;
  rows: Span<i32>;
  distances: Span<f64>;
  capacity: i32;
  count: i32;
  /** For CONNECT: the row that it is. */
  ownRow: i32;
  /** Only earlier rows are of interest. It is 0 once the answer is known. */
  rowLimit: i32;
  weight: f64;
  /** No farther row is of interest. */
  reach: f64;
  /** The same limit, for a sum of terms. It is negative once the answer is known. */
  sumLimit: f64;

  begin(search: Search, index: i32): void {
    const slot = search.slots[index];
    this.search = search;
    this.index = index;
    this.point = search.points.from(index * search.width);
    this.rows = search.rows.from(slot);
    this.distances = search.distances.from(slot);
    this.capacity = search.slots[index + 1] - slot;
    this.count = 0;
    this.weight = 0;
    this.ownRow = search.firstQuery + index;
    // A pair need only be joined from one side.
    this.rowLimit = search.goal === CONNECT ? this.ownRow : i32.MAX_VALUE;
    this.setReach(search.radius);
    if (search.goal === WITHIN && this.capacity === 0) this.stop();
  }

  /** Begins as a copy of a query, to search some of the rows for it, with slots of its own. */
  standInFor(query: Query, rows: Span<i32>, distances: Span<f64>): void {
    this.begin(query.search, query.index);
    this.rows = rows;
    this.distances = distances;
    this.capacity = query.capacity;
    this.rowLimit = query.rowLimit;
    this.setReach(query.reach);
  }

  /** Takes over what a stand-in found. It serves the goals NEAREST and WITHIN. */
  absorb(standIn: Query): void {
    const listed = min(standIn.count, standIn.capacity);
    for (let place = 0; place < listed; place++) this.offer(standIn.rows[place], standIn.distances[place]);
    this.count += standIn.count - listed;
  }

  /** Whether the row could change the result, as far as can be told without its distance. */
  @inline wants(row: i32): bool {
    if (row >= this.rowLimit) return false;
    const search = this.search;
    return search.goal !== CONNECT || search.parents[row] !== search.parents[this.ownRow];
  }

  /** The distance to a row whose cells are `stride` apart, given their sum of terms. */
  @inline distanceTo(cells: Span<f64>, stride: i32, sum: f64): f64 {
    return distanceOf(this.search.metric, sum, this.point, cells, stride, this.search.width);
  }

  /** The distance to a row whose cells are adjacent. */
  @inline measure(cells: Span<f64>): f64 {
    return this.distanceTo(cells, 1, pairSum(this.search.metric, this.point, cells, 1, this.search.width, 1));
  }

  /** Takes note of a row, and tells whether a later row in the same place could still matter. */
  offer(row: i32, distance: f64): bool {
    if (distance > this.reach) return false;
    const search = this.search;
    if (search.goal === NEAREST) return this.keepIfNearer(row, distance);
    if (search.goal === WITHIN) {
      this.append(row, distance);
      return true;
    }
    if (search.goal === CONNECT) {
      join(search.parents, this.ownRow, row);
      return false;
    }
    this.weight += changetype<usize>(search.weights) === 0 ? 1 : search.weights[row];
    if (this.weight < search.enough) return true;
    this.count = 1;
    this.stop();
    return false;
  }

  finish(): void {
    this.search.counts[this.index] = this.count;
    if (this.count > this.capacity) return;
    const isHeap = this.search.goal === NEAREST && this.count === this.capacity;
    if (!isHeap) makeHeap(this.distances, this.rows, this.count);
    sortHeap(this.distances, this.rows, this.count);
  }

  @inline setReach(reach: f64): void {
    this.reach = reach;
    this.sumLimit = greatestSum(this.search.metric, reach);
  }

  @inline stop(): void {
    this.rowLimit = 0;
    this.sumLimit = -1;
  }

  /** Fills the slots, and from then on replaces the farthest, which narrows the reach. */
  private keepIfNearer(row: i32, distance: f64): bool {
    const distances = this.distances;
    const rows = this.rows;
    if (this.count < this.capacity) {
      this.append(row, distance);
      if (this.count < this.capacity) return true;
      makeHeap(distances, rows, this.count);
    } else {
      if (isFarther(distance, row, distances[0], rows[0])) return false;
      sink(distances, rows, this.count, 0, distance, row);
    }
    this.setReach(distances[0]);
    return true;
  }

  @inline private append(row: i32, distance: f64): void {
    if (this.count < this.capacity) {
      this.rows[this.count] = row;
      this.distances[this.count] = distance;
    }
    this.count++;
  }
}

export function beginQueries(search: Search): void {
  for (let index = 0; index < search.queryCount; index++) search.queries.at(index).begin(search, index);
}

export function finishQueries(search: Search, task: i32): void {
  for (let place = 0; place < search.taskSize(task); place++) search.taskQueries(task).at(place).finish();
}
