// Among n rows in no order, about k ln(n / k) enter the k nearest so far, and each must be measured. Starting
// from a good guess at the final reach spares most of them. A guess that proves too short costs a second search.
import { Search } from "./query";

@unmanaged
export class GuessJob {
  search: Search;
  /** The guess is the distance to this many rows of a sample. */
  sampleRank: i32;
  hasMissed: bool;
}

/** Before the search of the sample. */
export function askOfSample(job: GuessJob): void {
  const search = job.search;
  for (let index = 0; index < search.queryCount; index++) search.queries.at(index).capacity = job.sampleRank;
}

/** Begins each query again, within the reach that the sample left it. */
export function askWithinGuess(job: GuessJob): void {
  const search = job.search;
  for (let index = 0; index < search.queryCount; index++) {
    const query = search.queries.at(index);
    const guess = query.reach;
    query.begin(search, index);
    query.setReach(guess);
  }
}

/** Begins again the queries whose guess held too few rows, and stops the others. */
export function askMissed(job: GuessJob): void {
  const search = job.search;
  job.hasMissed = false;
  for (let index = 0; index < search.queryCount; index++) {
    const query = search.queries.at(index);
    if (query.count === query.capacity || query.reach === search.radius) {
      query.stop();
    } else {
      query.begin(search, index);
      job.hasMissed = true;
    }
  }
}
