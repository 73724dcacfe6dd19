// Extra trees' cuts through a column of numbers. They need no sorting.
import { Span } from "@ml/core/kernels/span";
import { MISSING_RANK, rankOf, rowOf } from "./entries";
import { sideImproves, Tally } from "./impurity";
import { Grower, VARIANCE } from "./job";

const FEW_ENTRIES: i32 = 48;

/** Tallies the rows with ranks from `first` to `last`, with no branch on the data. */
function tallyRanks(
  grower: Grower,
  entries: Span<i64>,
  length: i32,
  first: i32,
  last: i32,
  tally: Tally,
): void {
  tally.clear(grower);
  if (first > last) return;
  const moments = grower.moments;
  const counts = grower.job.counts;
  const targets = grower.job.targets;
  const hasClasses = grower.job.criterion !== VARIANCE;
  let total = f64x2.splat(0);
  let rowCount = 0;
  let place = 0;
  do {
    const row = rowOf(entries[place]);
    const isWithin = i32(<u32>(rankOf(entries[place]) - first) <= <u32>(last - first));
    const added = v128.and(moments[row], i32x4.splat(-isWithin));
    total = f64x2.add(total, added);
    rowCount += isWithin;
    if (counts) tally.count += counts[row] * <f64>isWithin;
    if (hasClasses) tally.sums[<i32>targets[row]] += f64x2.extract_lane(added, 0);
  } while (++place < length);
  tally.weight = f64x2.extract_lane(total, 0);
  if (!counts) tally.count = <f64>rowCount;
  if (!hasClasses) tally.sums[0] = f64x2.extract_lane(total, 1);
}

/** A rank that parts the entries as the threshold does. For few entries, looking at each beats a search whose loads wait on each other. */
function lastRankUpTo(
  threshold: f64,
  values: Span<f64>,
  entries: Span<i64>,
  length: i32,
  lowest: i32,
  highest: i32,
): i32 {
  let last = lowest;
  if (length < FEW_ENTRIES) {
    for (let place = 0; place < length; place++) {
      const rank = min(highest, rankOf(entries[place]));
      last = max(last, rank & -i32(values[rank] <= threshold));
    }
  } else {
    for (let rest = highest - lowest + 1; rest > 1; rest -= rest >> 1) {
      last += (rest >> 1) & -i32(values[last + (rest >> 1)] <= threshold);
    }
  }
  return last;
}

/** One cut, uniform between the node's least and greatest values (Geurts, Ernst and Wehenkel 2006). */
export function splitNumbersAtRandom(grower: Grower, column: i32, entries: Span<i64>, length: i32): void {
  // Adding 1 wraps the missing rank round to the least integer, which is never the highest.
  let least = i32x4(0, MISSING_RANK, 0, MISSING_RANK);
  let wrapped = i32x4.splat(0);
  const ones = i32x4.splat(1);
  for (let place = 0; place < length; place += 2) {
    const pair = entries.vector(min(place, length - 2));
    least = i32x4.min_s(least, pair);
    wrapped = i32x4.max_s(wrapped, i32x4.add(pair, ones));
  }
  const lowest = min(i32x4.extract_lane(least, 1), i32x4.extract_lane(least, 3));
  const highest = max(i32x4.extract_lane(wrapped, 1), i32x4.extract_lane(wrapped, 3)) - 1;
  if (highest < 0) return;
  const values = grower.job.columns.values.from(column * grower.job.columns.rowCount);
  const share = grower.random();
  const missingGoesRight = grower.random() < 0.5 || lowest === highest;
  let threshold =
    lowest === highest ? f64.POSITIVE_INFINITY : values[lowest] * (1 - share) + values[highest] * share;
  if (lowest < highest && !(threshold >= values[lowest] && threshold < values[highest]))
    threshold = values[lowest];

  const lastOnLeft = lastRankUpTo(threshold, values, entries, length, lowest, highest);
  const right = Tally.at(grower, 0);
  tallyRanks(grower, entries, length, lastOnLeft + 1, missingGoesRight ? MISSING_RANK : highest, right);
  if (!sideImproves(grower, right)) return;
  const node = grower.node;
  node.column = column;
  node.rank = lastOnLeft;
  node.threshold = threshold;
  node.missingGoesRight = missingGoesRight;
}
