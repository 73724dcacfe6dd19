// Extra trees' cuts through a column of numbers. They need no sorting, and so no ranks.
import { Span } from "@ml/core/kernels/span";
import { sideImproves, Tally } from "./impurity";
import { Grower, VARIANCE } from "./job";

/** Copies the values of two or more rows, and gives the least and the greatest. Those that are missing count as neither. */
function gatherValues(column: Span<f64>, rows: Span<i32>, length: i32, values: Span<f64>): v128 {
  let least = f64x2.splat(f64.POSITIVE_INFINITY);
  let greatest = f64x2.splat(f64.NEGATIVE_INFINITY);
  let next = 0;
  do {
    const place = min(next, length - 2);
    const pair = f64x2(column[rows[place]], column[rows.from(place)[1]]);
    values.setVector(place, pair);
    least = f64x2.pmin(least, pair);
    greatest = f64x2.pmax(greatest, pair);
    next += 2;
  } while (next < length);
  least = f64x2.pmin(least, f64x2.shuffle(least, least, 1, 0));
  greatest = f64x2.pmax(greatest, f64x2.shuffle(greatest, greatest, 1, 0));
  return f64x2.shuffle(least, greatest, 0, 2);
}

class Between {
  /** Tallies the node's rows whose values are above `low` and at most `high`, with no branch on the data. */
  @inline static tally(
    grower: Grower,
    values: Span<f64>,
    low: f64,
    high: f64,
    tally: Tally,
    isPlain: bool,
  ): void {
    const rows = grower.rows.from(grower.node.start);
    const length = grower.node.end - grower.node.start;
    const moments = grower.moments;
    const counts = grower.job.counts;
    const hasClasses = !isPlain && grower.job.criterion !== VARIANCE;
    const lows = f64x2.splat(low);
    const highs = f64x2.splat(high);
    let total = f64x2.splat(0);
    let rowCount = i32x4.splat(0);
    let place = 0;
    do {
      const row = rows[place];
      const value = f64x2.splat(values[place]);
      const isWithin = v128.and(f64x2.lt(lows, value), f64x2.le(value, highs));
      const added = v128.and(moments[row], isWithin);
      total = f64x2.add(total, added);
      rowCount = i32x4.sub(rowCount, isWithin);
      if (!isPlain && counts)
        tally.count += f64x2.extract_lane(v128.and(f64x2.splat(counts[row]), isWithin), 0);
      if (hasClasses) tally.sums[grower.classOf(row)] += f64x2.extract_lane(added, 0);
    } while (++place < length);
    tally.weight = f64x2.extract_lane(total, 0);
    if (!counts) tally.count = <f64>i32x4.extract_lane(rowCount, 0);
    if (!hasClasses) tally.sums[0] = f64x2.extract_lane(total, 1);
  }
}

/** Unweighted numbers, or two classes, get a copy of the loop with the rest compiled out. */
function tallyPlain(grower: Grower, values: Span<f64>, low: f64, high: f64, tally: Tally): void {
  Between.tally(grower, values, low, high, tally, true);
}

function tallyAny(grower: Grower, values: Span<f64>, low: f64, high: f64, tally: Tally): void {
  tally.clear(grower);
  Between.tally(grower, values, low, high, tally, false);
}

/** One cut, uniform between the node's least and greatest values (Geurts, Ernst and Wehenkel 2006). */
export function splitNumbersAtRandom(grower: Grower, column: i32): void {
  const job = grower.job;
  const node = grower.node;
  const values = grower.entries.as<f64>();
  const rows = grower.rows.from(node.start);
  const ends = gatherValues(job.columns.valuesOf(column), rows, node.end - node.start, values);
  const lowest = f64x2.extract_lane(ends, 0);
  const highest = f64x2.extract_lane(ends, 1);
  if (lowest > highest) return;
  const share = grower.random();
  const missingGoesRight = grower.random() < 0.5 || lowest === highest;
  let threshold = lowest * (1 - share) + highest * share;
  if (!(threshold >= lowest && threshold < highest)) threshold = lowest;
  if (lowest === highest) threshold = f64.POSITIVE_INFINITY;

  // Either side gives the gain, and that without the missing values lies between two numbers.
  const low = select<f64>(f64.NEGATIVE_INFINITY, threshold, missingGoesRight);
  const high = select<f64>(threshold, f64.POSITIVE_INFINITY, missingGoesRight);
  const side = Tally.at(grower, 0);
  if (job.criterion === VARIANCE && !job.counts) tallyPlain(grower, values, low, high, side);
  else tallyAny(grower, values, low, high, side);
  if (!sideImproves(grower, side)) return;
  node.column = column;
  node.threshold = threshold;
  node.missingGoesRight = missingGoesRight;
}
