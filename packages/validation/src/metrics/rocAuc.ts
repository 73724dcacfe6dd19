import type { Label, Target } from "@ml/core";
import { classTotals, indexes, option, readClasses, sum } from "@ml/core/authoring";
import { type ClassScores, readScoredRows } from "./classScores.js";
import { type ClassMetricOptions, classesRule, meanOverRows, readMetricOptions } from "./inputs.js";

export interface RocAucOptions extends ClassMetricOptions {
  /** How the areas of more than two classes are averaged: equally (the default), or by each class's share. */
  readonly average?: "macro" | "weighted";
}

/** The chance that a row of the class outscores a row of another, a tie counting half (Mann and Whitney's U). */
function areaAgainstRest(
  scores: Float64Array,
  codes: Int32Array,
  positive: number,
  weights: Float64Array | undefined,
): number {
  const order = indexes(scores.length).sort((a, b) => scores[a] - scores[b]);
  // In shares of each side's total, so that no product of weights underflows.
  const [negativeTotal, positiveTotal] = classTotals(
    codes.map((code) => Number(code === positive)),
    2,
    weights,
  );
  let area = 0;
  let negativesBelow = 0;
  for (let place = 0; place < order.length; ) {
    let positives = 0;
    let negatives = 0;
    for (
      const score = scores[order[place]];
      place < order.length && scores[order[place]] === score;
      place++
    ) {
      const weight = weights ? weights[order[place]] : 1;
      if (codes[order[place]] === positive) positives += weight;
      else negatives += weight;
    }
    area += positives * ((negativesBelow + negatives / 2) / negativeTotal);
    negativesBelow += negatives;
  }
  return Math.min(1, area / positiveTotal);
}

/**
 * The area under the ROC curve. Of two classes the second is the positive one. Of more, it is the
 * average of each against the rest, over the classes that the truth has. Scores need not be probabilities.
 */
export function rocAuc(truth: Target<Label>, scores: ClassScores, options?: RocAucOptions): number {
  const actual = readClasses(truth, "truth");
  const { weights, classes, average } = readMetricOptions("rocAuc", actual.codes.length, options, {
    classes: classesRule(),
    average: option.oneOf("macro", ["macro", "weighted"]),
  });
  if (classTotals(actual.codes, actual.classes.length, weights).filter((total) => total > 0).length < 2) {
    throw new RangeError("rocAuc is undefined when the truth has only one class.");
  }
  const { scores: matrix, codes, classCount } = readScoredRows(actual, scores, "scores", classes);
  if (classCount === 2) return areaAgainstRest(matrix.column(matrix.columnCount - 1), codes, 1, weights);

  const totals = classTotals(codes, classCount, weights);
  const totalWeight = sum(totals);
  const shares = totals.map((total) => (average === "weighted" ? total / totalWeight : Math.sign(total)));
  return meanOverRows(classCount, shares, (code) =>
    totals[code] > 0 ? areaAgainstRest(matrix.column(code), codes, code, weights) : 0,
  );
}
