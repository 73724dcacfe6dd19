// The best division of a category's levels. Missing values take part as one more level.
import { orderKey, shellSort } from "@ml/core/kernels/order";
import { Span } from "@ml/core/kernels/span";
import { MISSING_RANK, rankOf, rowOf } from "./entries";
import { sideImproves, Tally } from "./impurity";
import { Grower, VARIANCE } from "./job";

/** With more classes than two no order of the levels is sure to hold the best division, so up to this many try all. */
const MAX_EXHAUSTIVE_LEVELS: i32 = 8;
const MAX_ORDERS: i32 = 16;
const LEVEL_BITS: i64 = 28;

/** Tally 0 is for the right side, and level i has tally i + 1. */
function tallyLevels(grower: Grower, entries: Span<i64>, length: i32): i32 {
  let levelCount = 0;
  for (let place = 0; place < length; levelCount++) {
    const rank = rankOf(entries[place]);
    const tally = Tally.at(grower, levelCount + 1);
    tally.clear(grower);
    grower.levelRanks[levelCount] = rank;
    for (; place < length && rankOf(entries[place]) === rank; place++)
      tally.addRow(grower, rowOf(entries[place]));
  }
  return levelCount;
}

/** Tries the cuts through the levels in order of their mean, or of their share of one class (Breiman et al. 1984). */
function tryOrder(grower: Grower, levelCount: i32, sum: i32): bool {
  const order = grower.levelOrder;
  const levelMask = ((<i64>1) << LEVEL_BITS) - 1;
  for (let level = 0; level < levelCount; level++) {
    const tally = Tally.at(grower, level + 1);
    order[level] = ((orderKey(tally.sums[sum] / tally.weight) + (levelMask >> 1)) & ~levelMask) | level;
  }
  shellSort(order, levelCount);
  const right = Tally.at(grower, 0);
  right.clear(grower);
  let firstOnRight = 0;
  for (let place = levelCount - 1; place > 0; place--) {
    right.add(grower, Tally.at(grower, <i32>(order[place] & levelMask) + 1), 1);
    if (sideImproves(grower, right)) firstOnRight = place;
  }
  if (firstOnRight === 0) return false;
  for (let place = 0; place < levelCount; place++)
    grower.levelSides[<i32>(order[place] & levelMask)] = u8(place >= firstOnRight);
  return true;
}

/** Visits every division in Gray code order, in which each differs from the last by one level. */
function tryAll(grower: Grower, levelCount: i32): bool {
  const right = Tally.at(grower, 0);
  right.clear(grower);
  let best = 0;
  for (let step = 1; step < 1 << (levelCount - 1); step++) {
    const division = step ^ (step >> 1);
    const level = ctz(step);
    right.add(grower, Tally.at(grower, level + 1), (division >> level) & 1 ? 1 : -1);
    if (sideImproves(grower, right)) best = division;
  }
  for (let level = 0; level < levelCount; level++) grower.levelSides[level] = <u8>((best >> level) & 1);
  return best !== 0;
}

function tryAtRandom(grower: Grower, levelCount: i32): bool {
  const right = Tally.at(grower, 0);
  right.clear(grower);
  // Two levels are put on opposite sides, so that neither side is empty.
  const onRight = <i32>(grower.random() * <f64>levelCount);
  const onLeft = (onRight + 1 + <i32>(grower.random() * <f64>(levelCount - 1))) % levelCount;
  for (let level = 0; level < levelCount; level++) {
    const isRight = level === onRight || (level !== onLeft && grower.random() < 0.5);
    grower.levelSides[level] = u8(isRight);
    if (isRight) right.add(grower, Tally.at(grower, level + 1), 1);
  }
  return sideImproves(grower, right);
}

function tryDivisions(grower: Grower, levelCount: i32): bool {
  if (grower.job.cutsAtRandom) return tryAtRandom(grower, levelCount);
  if (grower.job.criterion === VARIANCE) return tryOrder(grower, levelCount, 0);
  if (grower.presentCount === 2)
    return tryOrder(grower, levelCount, min(grower.presentClasses[0], grower.presentClasses[1]));
  if (levelCount <= MAX_EXHAUSTIVE_LEVELS) return tryAll(grower, levelCount);
  let isBetter = false;
  for (let index = 0; index < min(MAX_ORDERS, grower.presentCount); index++) {
    if (tryOrder(grower, levelCount, grower.presentClasses[index])) isBetter = true;
  }
  return isBetter;
}

/** Writes the division as a set of codes, after the tree's others. Levels that the node lacks go with the missing values. */
function recordDivision(grower: Grower, column: i32, levelCount: i32): void {
  const node = grower.node;
  const sides = grower.levelSides;
  let rightWeight: f64 = 0;
  for (let level = 0; level < levelCount; level++)
    if (sides[level]) rightWeight += Tally.at(grower, level + 1).weight;
  const hasMissing = grower.levelRanks[levelCount - 1] === MISSING_RANK;
  node.column = column;
  node.threshold = <f64>grower.output.codeSetLength;
  node.missingGoesRight = hasMissing ? sides[levelCount - 1] !== 0 : rightWeight > node.weight * (0.5 + 1e-9);

  const set = grower.output.codeSets.from(grower.output.codeSetLength);
  for (let word = 0; word < grower.job.columns.setLengths[column]; word++)
    set[word] = node.missingGoesRight ? u32.MAX_VALUE : 0;
  set[0] &= ~1;
  for (let level = 0; level < levelCount - i32(hasMissing); level++) {
    const code = grower.levelRanks[level] + 2;
    if ((sides[level] !== 0) !== node.missingGoesRight) set[code >> 5] ^= <u32>((<i32>1) << code);
  }
}

export function splitLevels(grower: Grower, column: i32, entries: Span<i64>, length: i32): void {
  const levelCount = tallyLevels(grower, entries, length);
  if (tryDivisions(grower, levelCount)) recordDivision(grower, column, levelCount);
}
