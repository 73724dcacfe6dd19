import type { Label, Matrix, Target } from "@ml/core";
import { readClasses } from "@ml/core/authoring";
import { type ClassScores, readScoredRows, type ScoredRows } from "./classScores.js";
import { type ClassMetricOptions, classesRule, meanOverRows, readMetricOptions } from "./inputs.js";

/** Wide enough for probabilities that were rounded for printing. */
const SUM_TOLERANCE = 0.011;

function requireProbabilities({ data, rowCount, columnCount }: Matrix): void {
  for (let row = 0; row < rowCount; row++) {
    let total = 0;
    for (let place = row * columnCount; place < (row + 1) * columnCount; place++) {
      if (data[place] < 0 || data[place] > 1) {
        throw new RangeError(`Row ${row}: ${data[place]} is not a probability from 0 to 1.`);
      }
      total += data[place];
    }
    if (columnCount > 1 && Math.abs(total - 1) > SUM_TOLERANCE) {
      throw new RangeError(`Row ${row}: the probabilities add up to ${total}, and not to 1.`);
    }
  }
}

function readProbabilities(
  metric: string,
  truth: Target<Label>,
  probabilities: ClassScores,
  options: ClassMetricOptions | undefined,
): ScoredRows & { readonly weights?: Float64Array } {
  const actual = readClasses(truth, "truth");
  const { weights, classes } = readMetricOptions(metric, actual.codes.length, options, {
    classes: classesRule(),
  });
  const rows = readScoredRows(actual, probabilities, "probabilities", classes);
  requireProbabilities(rows.scores);
  return { ...rows, weights };
}

function chanceOf({ data, columnCount }: Matrix, row: number, code: number): number {
  if (columnCount > 1) return data[row * columnCount + code];
  return code === 1 ? data[row] : 1 - data[row];
}

/** The mean of -ln p, where p is the probability given to the true class. As in scikit-learn, p is at least 2⁻⁵². */
export function logLoss(
  truth: Target<Label>,
  probabilities: ClassScores,
  options?: ClassMetricOptions,
): number {
  const { scores, codes, weights } = readProbabilities("logLoss", truth, probabilities, options);
  const lossAt = (row: number) => -Math.log(Math.max(Number.EPSILON, chanceOf(scores, row, codes[row])));
  return meanOverRows(codes.length, weights, lossAt);
}

/**
 * The mean squared distance from the probabilities to the true class's indicator (Brier, 1950), from 0 to 2.
 * For two classes it is halved, as is usual, which gives the mean of (p - y)².
 */
export function brier(
  truth: Target<Label>,
  probabilities: ClassScores,
  options?: ClassMetricOptions,
): number {
  const { scores, codes, weights, classCount } = readProbabilities("brier", truth, probabilities, options);
  const distance = meanOverRows(codes.length, weights, (row) => {
    let squares = 0;
    for (let code = 0; code < classCount; code++) {
      squares += (chanceOf(scores, row, code) - Number(code === codes[row])) ** 2;
    }
    return squares;
  });
  return classCount === 2 ? distance / 2 : distance;
}
