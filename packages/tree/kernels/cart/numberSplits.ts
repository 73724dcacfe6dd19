// The best cut through a column of numbers, or a random one.
import { Span } from "@ml/core/kernels/span";
import { MISSING_RANK, rankOf, rowOf } from "./entries";
import { riskOfSides, sideImproves, Tally, termsOf } from "./impurity";
import { Grower, LEAST_SHARE, VARIANCE } from "./job";

/** Tries the cuts after entries `first..last`, and gives the best, or -1. The gain is D² W / (Wₗ Wᵣ), where D is the left moment. */
function scanVariance(grower: Grower, entries: Span<i64>, first: i32, last: i32): i32 {
  const moments = grower.moments;
  const weight = grower.node.weight;
  let left = f64x2.splat(0);
  for (let place = 0; place < first; place++) left = f64x2.add(left, moments[rowOf(entries[place])]);
  let best = -1;
  let bar = grower.bar / weight;
  let place = first;
  do {
    const entry = entries[place];
    left = f64x2.add(left, moments[rowOf(entry)]);
    const leftWeight = f64x2.extract_lane(left, 0);
    const moment = f64x2.extract_lane(left, 1);
    const product = leftWeight * (weight - leftWeight);
    // One branch for both tests: it is seldom taken, where the second alone is anyone's guess.
    if (i32(moment * moment > bar * product) & i32(rankOf(entry) !== rankOf(entries.from(place)[1]))) {
      if (product > LEAST_SHARE * weight * weight && grower.improves((moment * moment * weight) / product))
        best = place;
      bar = grower.bar / weight;
    }
  } while (++place <= last);
  return best;
}

/** The same for classes. Moving a row changes one class's terms, so a cut costs the same for any number of them. */
function scanClasses(grower: Grower, entries: Span<i64>, first: i32, last: i32): i32 {
  const criterion = grower.job.criterion;
  const targets = grower.job.targets;
  const sides = grower.sides;
  const terms = grower.terms;
  const weight = grower.node.weight;
  const risk = grower.node.risk;
  let totals = f64x2.splat(0);
  for (let index = 0; index < grower.presentCount; index++) {
    const code = grower.presentClasses[index];
    sides[code] = f64x2(0, grower.classTotals[code]);
    terms[code] = termsOf(criterion, sides[code]);
    totals = f64x2.add(totals, terms[code]);
  }
  const rightToLeft = f64x2(1, -1);
  let weights = f64x2(0, weight);
  let best = -1;
  let place = 0;
  do {
    const entry = entries[place];
    const code = <i32>targets[rowOf(entry)];
    const moved = f64x2.mul(f64x2.splat(grower.weightOf(rowOf(entry))), rightToLeft);
    const classWeights = f64x2.add(sides[code], moved);
    const classTerms = termsOf(criterion, classWeights);
    weights = f64x2.add(weights, moved);
    totals = f64x2.add(totals, f64x2.sub(classTerms, terms[code]));
    sides[code] = classWeights;
    terms[code] = classTerms;
    if (place < first || rankOf(entry) === rankOf(entries.from(place)[1])) continue;
    const gain = risk - riskOfSides(criterion, weights, totals);
    if (gain <= grower.bar) continue;
    const lighter = min(f64x2.extract_lane(weights, 0), f64x2.extract_lane(weights, 1));
    if (lighter > LEAST_SHARE * weight && grower.improves(gain)) best = place;
  } while (++place <= last);
  return best;
}

/** Tries the cuts that leave enough rows on both sides, and at least `skipped` entries on the left. */
function scanCuts(grower: Grower, entries: Span<i64>, length: i32, skipped: i32): i32 {
  const minCount = grower.job.minLeafCount;
  let first = -1;
  for (let count: f64 = 0; count < minCount && first < length - 1; )
    count += grower.countOf(rowOf(entries[++first]));
  let last = length - 1;
  for (let count: f64 = 0; count < minCount && last >= 0; ) count += grower.countOf(rowOf(entries[last--]));
  first = max(first, skipped);
  if (first > last) return -1;
  return grower.job.criterion === VARIANCE
    ? scanVariance(grower, entries, first, last)
    : scanClasses(grower, entries, first, last);
}

/**
 * A threshold between two values, even neighbouring doubles. It is a hair below the middle, so that a
 * new value just there goes right, as in rpart, however the column is rescaled.
 */
function thresholdBetween(below: f64, above: f64): f64 {
  const middle = below / 2 + above / 2;
  const lowered = min(middle - (above / 2 - below / 2) * 1e-10, middle - abs(middle) * 1.2e-16);
  return lowered >= below && lowered < above ? lowered : below;
}

function recordCut(grower: Grower, column: i32, cut: Span<i64>, missingGoesRight: bool): void {
  const node = grower.node;
  const values = grower.job.columns.values.from(column * grower.job.columns.rowCount);
  node.column = column;
  node.rank = rankOf(cut[0]);
  node.missingGoesRight = missingGoesRight;
  node.threshold =
    rankOf(cut[1]) === MISSING_RANK
      ? f64.POSITIVE_INFINITY
      : thresholdBetween(values[node.rank], values[rankOf(cut[1])]);
}

/** Tries every cut through a node's sorted entries, with the missing values on each side. */
export function splitNumbers(grower: Grower, column: i32, entries: Span<i64>, length: i32): void {
  const best = scanCuts(grower, entries, length, 0);
  if (best >= 0) recordCut(grower, column, entries.from(best), true);

  let presentCount = length;
  while (rankOf(entries[presentCount - 1]) === MISSING_RANK) presentCount--;
  const missingCount = length - presentCount;
  if (missingCount === 0) return;
  const missingFirst = grower.spareEntries;
  missingFirst.copyFrom(entries.from(presentCount), missingCount);
  missingFirst.from(missingCount).copyFrom(entries, presentCount);
  const other = scanCuts(grower, missingFirst, length, missingCount);
  if (other >= 0) recordCut(grower, column, missingFirst.from(other), false);
}

/** One cut, uniform between the node's least and greatest values (Geurts, Ernst and Wehenkel 2006). */
export function splitNumbersAtRandom(grower: Grower, column: i32, entries: Span<i64>, length: i32): void {
  let lowest = MISSING_RANK;
  let highest = -1;
  for (let place = 0; place < length; place++) {
    const rank = rankOf(entries[place]);
    lowest = min(lowest, rank);
    highest = max(highest, select<i32>(-1, rank, rank === MISSING_RANK));
  }
  if (highest < 0) return;
  const values = grower.job.columns.values.from(column * grower.job.columns.rowCount);
  const share = grower.random();
  const missingGoesRight = grower.random() < 0.5 || lowest === highest;
  let threshold =
    lowest === highest ? f64.POSITIVE_INFINITY : values[lowest] * (1 - share) + values[highest] * share;
  if (lowest < highest && !(threshold >= values[lowest] && threshold < values[highest]))
    threshold = values[lowest];

  const right = Tally.at(grower, 0);
  right.clear(grower);
  let lastOnLeft = lowest;
  for (let place = 0; place < length; place++) {
    const rank = rankOf(entries[place]);
    const isRight = rank === MISSING_RANK ? missingGoesRight : values[rank] > threshold;
    lastOnLeft = max(lastOnLeft, select<i32>(lowest, rank, i32(isRight) | i32(rank === MISSING_RANK)));
    right.addRow(grower, rowOf(entries[place]), <f64>i32(isRight));
  }
  if (!sideImproves(grower, right)) return;
  const node = grower.node;
  node.column = column;
  node.rank = lastOnLeft;
  node.threshold = threshold;
  node.missingGoesRight = missingGoesRight;
}
