// Where the likelihood has no maximum (Albert and Anderson, 1984).
import type { Sample } from "./sample.js";

/** A step toward infinity does not shrink, and the steps toward a maximum soon fall below this. */
const LEAST_MOVE = 1e-3;
/** A row counts as still if it moves less than this share of the largest move. */
const SLACK = 1e-7;
/** A row with less deviance than this is predicted perfectly. */
const PERFECT = 1e-6;

/**
 * Whether a step that gains almost nothing leads on for ever. It does if it moves only rows whose y lies at
 * an infinite η, such as a 0 under a log link, and each of those is on its way there or as good as there.
 */
export function separatesAlong(
  change: Float64Array,
  means: Float64Array,
  { family, y, weights }: Sample,
): boolean {
  const counts = (row: number) => !weights || weights[row] > 0;
  let largest = 0;
  for (let row = 0; row < y.length; row++)
    if (counts(row)) largest = Math.max(largest, Math.abs(change[row]));
  if (largest < LEAST_MOVE) return false;
  return change.every((move, row) => {
    if (!counts(row) || Math.abs(move) <= SLACK * largest) return true;
    const end = family.link(y[row]);
    return (
      Math.abs(end) === Infinity && (end * move > 0 || family.unitDeviance(y[row], means[row]) < PERFECT)
    );
  });
}
