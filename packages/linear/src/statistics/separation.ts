// Where the likelihood has no maximum (Albert and Anderson, 1984).
import type { Sample } from "./sample.js";

/** A step toward infinity does not shrink, and the steps toward a maximum soon fall below this. */
const LEAST_MOVE = 1e-3;
/** How far a row may move the wrong way, as a share of the largest move. */
const SLACK = 1e-7;

/**
 * Whether the likelihood rises for ever along a change of the linear predictor. It does if the change moves
 * only rows whose y lies at an infinite η, such as a 0 under a log link, and moves each toward that end.
 */
export function separatesAlong(change: Float64Array, { family, y, weights }: Sample): boolean {
  const counts = (row: number) => !weights || weights[row] > 0;
  let largest = 0;
  for (let row = 0; row < y.length; row++)
    if (counts(row)) largest = Math.max(largest, Math.abs(change[row]));
  if (largest < LEAST_MOVE) return false;
  return change.every(
    (move, row) =>
      !counts(row) || Math.abs(move) <= SLACK * largest || family.link(y[row]) === move * Infinity,
  );
}
