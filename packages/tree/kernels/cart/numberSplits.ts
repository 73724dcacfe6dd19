// The best cut through a column of numbers.
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";
import { MISSING_RANK, rankOf, rowOf } from "./entries";
import { Impurity } from "./impurity";
import { CartNode, ENTROPY, GINI, Grower, LEAST_SHARE, VARIANCE } from "./job";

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

/** Covers the rounding in `mayBeatBar`, as a share of the node's weight. */
const SLACK: f64 = 1e-9;

class ClassScan {
  /** Puts all the node's rows on the right, and gives the totals of the criterion's terms. */
  @inline static begin(criterion: i32, grower: Grower): v128 {
    let totals = f64x2.splat(0);
    for (let index = 0; index < grower.presentCount; index++) {
      const code = grower.presentClasses[index];
      const classWeights = f64x2(0, grower.classTotals[code]);
      const classTerms = Impurity.termsOf(criterion, classWeights);
      grower.sides[code] = classWeights;
      if (criterion === ENTROPY) grower.terms[code] = classTerms;
      totals = f64x2.add(totals, classTerms);
    }
    return totals;
  }

  /** Gini's gain is risk - W + Sₗ / Wₗ + Sᵣ / Wᵣ, where S = Σ c². This is what the last two terms must exceed. */
  @inline static giniBar(grower: Grower): f64 {
    return grower.bar - grower.node.risk + grower.node.weight * (1 - SLACK);
  }

  /** Multiplying out saves the divisions. No weight is below 1e-100, so nothing underflows. */
  @inline static mayBeatBar(weights: v128, squares: v128, bar: f64): bool {
    const others = f64x2.shuffle(weights, weights, 1, 0);
    const product = f64x2.extract_lane(weights, 0) * f64x2.extract_lane(others, 0);
    return Vector.sumOfLanes(f64x2.mul(squares, others)) >= bar * product;
  }

  /** The same for classes. Moving a row changes one class's terms, so a cut costs the same for any number of them. */
  @inline static scan(criterion: i32, grower: Grower, entries: Span<i64>, first: i32, last: i32): i32 {
    const sides = grower.sides;
    const rightToLeft = f64x2(1, -1);
    let totals = ClassScan.begin(criterion, grower);
    let weights = f64x2(0, grower.node.weight);
    let bar = ClassScan.giniBar(grower);
    let best = -1;
    let place = 0;
    do {
      const row = rowOf(entries[place]);
      const code = grower.classOf(row);
      const moved = f64x2.mul(f64x2.splat(grower.weightOf(row)), rightToLeft);
      const oldTerms = criterion === GINI ? Impurity.termsOf(GINI, sides[code]) : grower.terms[code];
      const classWeights = f64x2.add(sides[code], moved);
      const classTerms = Impurity.termsOf(criterion, classWeights);
      weights = f64x2.add(weights, moved);
      totals = f64x2.add(totals, f64x2.sub(classTerms, oldTerms));
      sides[code] = classWeights;
      if (criterion === ENTROPY) grower.terms[code] = classTerms;
      // One branch for both tests: it is seldom taken, where the second alone is anyone's guess.
      const isCut = i32(rankOf(entries[place]) !== rankOf(entries.from(place)[1]));
      if (criterion === GINI && !(i32(ClassScan.mayBeatBar(weights, totals, bar)) & isCut)) continue;
      const gain = grower.node.risk - Impurity.ofSides(criterion, weights, totals);
      if (!(i32(gain > grower.bar) & isCut) || place < first) continue;
      const lighter = min(f64x2.extract_lane(weights, 0), f64x2.extract_lane(weights, 1));
      if (lighter > LEAST_SHARE * grower.node.weight && grower.improves(gain)) best = place;
      bar = ClassScan.giniBar(grower);
    } while (++place <= last);
    return best;
  }
}

function scanGini(grower: Grower, entries: Span<i64>, first: i32, last: i32): i32 {
  return ClassScan.scan(GINI, grower, entries, first, last);
}

function scanEntropy(grower: Grower, entries: Span<i64>, first: i32, last: i32): i32 {
  return ClassScan.scan(ENTROPY, grower, entries, first, last);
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
  if (grower.job.criterion === VARIANCE) return scanVariance(grower, entries, first, last);
  return grower.job.criterion === GINI
    ? scanGini(grower, entries, first, last)
    : scanEntropy(grower, entries, first, last);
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
  node.column = column;
  node.rank = rankOf(cut[0]);
  node.nextRank = rankOf(cut[1]);
  node.missingGoesRight = missingGoesRight;
}

/** Works out the threshold of the cut that won. */
export function placeThreshold(grower: Grower, node: CartNode): void {
  const values = grower.job.columns.valuesOf(node.column);
  node.threshold =
    node.nextRank === MISSING_RANK
      ? f64.POSITIVE_INFINITY
      : thresholdBetween(values[node.rank], values[node.nextRank]);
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
