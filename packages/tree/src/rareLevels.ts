// Some division of many rare levels fits any target, so a column like a ticket number would win every
// split and teach nothing. Such levels go with the missing values, unless their own rows vouch for them.
import { moments } from "@ml/core/authoring";

/** A level with fewer rows is rare. */
export const MIN_LEVEL_ROWS = 5;
const MIN_PAIRS = 16;

export interface LevelEvidence {
  /** The number of rows with each level. */
  readonly counts: Int32Array;
  /** Whether rows that share a rare level differ in their targets less than half as much as rows in general. */
  readonly rareLevelsAgree: boolean;
}

/** What two rows at random differ by: the chance of different classes, or half the squared difference of z-scores. */
function differenceOf(
  targets: Float64Array,
  areClasses: boolean,
): { usual: number; between(a: number, b: number): number } {
  if (!areClasses) {
    const { deviation } = moments(targets);
    return { usual: 1, between: (a, b) => ((a - b) / deviation) ** 2 / 2 };
  }
  const shares: number[] = [];
  for (const code of targets) shares[code] = (shares[code] ?? 0) + 1 / targets.length;
  return {
    usual: shares.reduce((rest, share) => rest - share * share, 1),
    between: (a, b) => Number(a !== b),
  };
}

/** `codeAt` gives a row's level, or anything else if it has none. Weights are no evidence, so rows count once. */
export function weighLevels(
  levelCount: number,
  codeAt: (row: number) => number,
  targets: Float64Array,
  areClasses: boolean,
): LevelEvidence {
  const counts = new Int32Array(levelCount);
  for (let row = 0; row < targets.length; row++) if (codeAt(row) >= 0) counts[codeAt(row)]++;
  const isRare = (count: number) => count > 1 && count < MIN_LEVEL_ROWS;
  const pairCount = counts.reduce((pairs, count) => (isRare(count) ? pairs + count - 1 : pairs), 0);
  if (pairCount < MIN_PAIRS) return { counts, rareLevelsAgree: false };

  const { usual, between } = differenceOf(targets, areClasses);
  const previous = new Float64Array(levelCount).fill(Number.NaN);
  let total = 0;
  for (let row = 0; row < targets.length; row++) {
    const level = codeAt(row);
    if (!(level >= 0 && isRare(counts[level]))) continue;
    if (!Number.isNaN(previous[level])) total += between(previous[level], targets[row]);
    previous[level] = targets[row];
  }
  return { counts, rareLevelsAgree: total / pairCount < usual / 2 };
}
