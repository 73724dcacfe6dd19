// Where the likelihood has no maximum (Albert and Anderson, 1984).
import type { Sample } from "./sample.js";

/** A step toward infinity does not shrink, and the steps toward a maximum soon fall below this. */
const LEAST_MOVE = 1e-3;
/** A row counts as still if it moves less than this share of the largest move. */
const SLACK = 1e-4;
/** A row with less deviance than this is predicted perfectly. */
const PERFECT = 1e-6;

/**
 * A step recedes if it moves only rows whose y lies at an infinite η, such as a 0 under a log link, and each
 * of those is on its way there or as good as there. For such a step, this gives a weight of 1 to the other rows.
 * If those leave some coefficient free, nothing can stop the recession, and the data are separated.
 */
export function anchorsOfRecession(
  change: Float64Array,
  means: Float64Array,
  { family, y, weights }: Sample,
): Float64Array | undefined {
  const counts = (row: number) => !weights || weights[row] > 0;
  let largest = 0;
  for (let row = 0; row < y.length; row++)
    if (counts(row)) largest = Math.max(largest, Math.abs(change[row]));
  if (largest < LEAST_MOVE) return undefined;
  const anchors = new Float64Array(y.length);
  for (let row = 0; row < y.length; row++) {
    if (!counts(row)) continue;
    const end = family.link(y[row]);
    const isStill = Math.abs(change[row]) <= SLACK * largest;
    const isLeaving = !isStill && end * change[row] > 0;
    if (Math.abs(end) === Infinity && (isLeaving || family.unitDeviance(y[row], means[row]) < PERFECT))
      continue;
    if (!isStill) return undefined;
    anchors[row] = 1;
  }
  return anchors;
}
