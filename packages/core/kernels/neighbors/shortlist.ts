import { Span } from "../span";
import { Search } from "./query";

/** Pairs of a query and a row, with a copy of each pair's row. */
@unmanaged
export class PairJob {
  search: Search;
  pairCount: i32;
  queries: Span<i32>;
  rows: Span<i32>;
  cells: Span<f64>;
  /** Each query's reach, kept up to date. */
  reaches: Span<f64>;
}

/** Measures each pair exactly, and offers the row to the query. */
export function offerPairs(job: PairJob): void {
  const search = job.search;
  for (let pair = 0; pair < job.pairCount; pair++) {
    const query = search.queries.at(job.queries[pair]);
    query.offer(job.rows[pair], query.measure(job.cells.from(pair * search.width)));
    job.reaches[query.index] = query.reach;
  }
}
