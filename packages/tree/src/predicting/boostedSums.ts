import { answeringOf } from "./answering.js";
import { type Predictor, predictorOf } from "./predictor.js";
import { sieveOf } from "./sieve.js";
import { testedColumns } from "./testedColumns.js";
import type { Method, TreeSum } from "./treeSum.js";
import { walkOf } from "./walker.js";

/** Preparing another method takes about as long as walking this many rows. */
const ROWS_WORTH_PREPARING = 1000;

/** The sieve costs nearly the same for one row as for a tile of them. */
const nanosecondsFor = (method: Method, rowCount: number) =>
  method.nanoseconds * Math.max(rowCount, method.minTaskRows);

/** Adds up the leaves of many small trees, by whichever method is fastest for the number of rows. */
export function boostedSumsOf(sum: TreeSum): Predictor {
  const walk = walkOf(sum);
  let others: Method[] | undefined;
  let rowsSoFar = 0;
  return predictorOf(sum, (rowCount) => {
    if (!others) {
      rowsSoFar += rowCount;
      if (rowsSoFar < ROWS_WORTH_PREPARING) return walk;
      const tested = testedColumns(sum);
      others = [answeringOf(sum, tested), sieveOf(sum, tested)].filter((method) => method !== undefined);
    }
    let fastest = walk;
    for (const method of others)
      if (nanosecondsFor(method, rowCount) < nanosecondsFor(fastest, rowCount)) fastest = method;
    return fastest;
  });
}
