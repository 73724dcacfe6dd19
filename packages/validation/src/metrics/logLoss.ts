import type { Label, Matrix, Target } from "@ml/core";
import { readClasses } from "@ml/core/authoring";
import { type ClassScores, readScoredRows } from "./classScores.js";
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

/** The mean of -ln p, where p is the probability given to the true class. As in scikit-learn, p is at least 2⁻⁵². */
export function logLoss(
  truth: Target<Label>,
  probabilities: ClassScores,
  options?: ClassMetricOptions,
): number {
  const actual = readClasses(truth, "truth");
  const rowCount = actual.codes.length;
  const { weights, classes } = readMetricOptions("logLoss", rowCount, options, { classes: classesRule() });
  const { scores, codes } = readScoredRows(actual, probabilities, "probabilities", classes);
  requireProbabilities(scores);

  const { data, columnCount } = scores;
  function chanceOfTruth(row: number): number {
    if (columnCount > 1) return data[row * columnCount + codes[row]];
    return codes[row] === 1 ? data[row] : 1 - data[row];
  }
  return meanOverRows(rowCount, weights, (row) => -Math.log(Math.max(Number.EPSILON, chanceOfTruth(row))));
}
