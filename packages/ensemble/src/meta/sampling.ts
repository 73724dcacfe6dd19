import type { Random } from "@ml/core";
import { gather, indexes } from "@ml/core/authoring";
import type { Sample } from "./training.js";

export function positiveRows(values: Float64Array): Int32Array {
  return indexes(values.length).filter((row) => values[row] > 0);
}

/** How often each row comes up in `drawCount` draws with replacement, with chances in proportion to `weights`. */
export function drawCounts(
  random: Random,
  rowCount: number,
  drawCount: number,
  weights?: Float64Array,
): Float64Array {
  const counts = new Float64Array(rowCount);
  if (!weights) {
    for (let draw = 0; draw < drawCount; draw++) counts[Math.floor(random.uniform() * rowCount)]++;
    return counts;
  }
  let total = 0;
  const cumulative = weights.map((weight) => {
    total += weight;
    return total;
  });
  // As shares, the last is exactly 1, above every draw.
  const ends = cumulative.map((end) => end / total);
  const points = Float64Array.from({ length: drawCount }, random.uniform).sort();
  for (let draw = 0, row = 0; draw < drawCount; draw++) {
    while (ends[row] <= points[draw]) row++;
    counts[row]++;
  }
  return counts;
}

/** Each row as often as its count says. */
export function repeatedRows(counts: Float64Array, drawCount: number): Sample {
  const rows = new Int32Array(drawCount);
  for (let row = 0, place = 0; row < counts.length; place += counts[row++])
    rows.fill(row, place, place + counts[row]);
  return { rows };
}

/** Each row that was drawn, once, with its count as its weight. */
export function weightedRows(counts: Float64Array): Sample {
  const rows = positiveRows(counts);
  return { rows, weights: gather(counts, rows) };
}

/** `count` of the items, without replacement, ascending. */
export function drawDistinct(random: Random, items: Int32Array, count: number): Int32Array {
  return count === items.length ? items : random.shuffle(items.slice(), count).slice(0, count).sort();
}

/**
 * The fold of each row, as in scikit-learn's StratifiedKFold: the strata, in order of appearance, are
 * dealt round the folds to find how many rows each fold gets, and then handed out in runs.
 */
export function assignFolds(strata: Float64Array, foldCount: number, random?: Random): Int32Array {
  const groups = new Map<number, number[]>();
  for (let row = 0; row < strata.length; row++) {
    const group = groups.get(strata[row]);
    if (group) group.push(row);
    else groups.set(strata[row], [row]);
  }
  const folds = new Int32Array(strata.length);
  let dealt = 0;
  for (const rows of groups.values()) {
    const hand = Int32Array.from(rows, () => dealt++ % foldCount).sort();
    random?.shuffle(hand);
    for (const [place, row] of rows.entries()) folds[row] = hand[place];
  }
  return folds;
}
