import type { Label, Target } from "@ml/core";
import { compareLabels, countOf, describeValue, requireMemory } from "@ml/core/authoring";
import { type ClassMetricOptions, classesRule, readLabelPair, readMetricOptions, recode } from "./inputs.js";

export interface ConfusionMatrix<Class extends Label = Label> {
  readonly classes: readonly Class[];
  /** `counts[i][j]` is the number, or the weight, of the rows of class i that were predicted as class j. */
  readonly counts: readonly (readonly number[])[];
  toString(): string;
}

function formatMatrix(classes: readonly Label[], counts: readonly (readonly number[])[]): string {
  const names = classes.map((label) =>
    /\p{Cc}/u.test(String(label)) ? describeValue(label) : String(label),
  );
  const formatCount = (count: number) =>
    String(Number.isInteger(count) ? count : Number(count.toPrecision(6)));
  const rows = [
    ["actual \\ predicted", ...names],
    ...counts.map((row, actual) => [names[actual], ...row.map(formatCount)]),
  ];
  const widths = rows[0].map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column].length), 0),
  );
  const pad = (cell: string, column: number) =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return rows.map((row) => row.map(pad).join("  ")).join("\n");
}

/** How often each class was predicted as each. By default the classes are all that occur, sorted. */
export function confusionMatrix<Class extends Label>(
  truth: Target<Class>,
  predictions: Target<Class>,
  options?: ClassMetricOptions<Class>,
): ConfusionMatrix<Class> {
  const [actual, predicted] = readLabelPair(truth, predictions);
  const rowCount = actual.codes.length;
  const { weights, classes = [...new Set([...actual.classes, ...predicted.classes])].sort(compareLabels) } =
    readMetricOptions("confusionMatrix", rowCount, options, { classes: classesRule<Class>() });
  requireMemory(
    8 * classes.length ** 2,
    () => `A confusion matrix of ${countOf(classes.length, "class", "classes")}`,
  );

  const actualCodes = recode(actual, classes, "truth");
  const predictedCodes = recode(predicted, classes, "predictions");
  const counts = classes.map(() => classes.map(() => 0));
  for (let row = 0; row < rowCount; row++) {
    counts[actualCodes[row]][predictedCodes[row]] += weights ? weights[row] : 1;
  }
  // Not enumerable, so that the result compares, clones and logs as plain data.
  return Object.defineProperty({ classes, counts }, "toString", {
    value: () => formatMatrix(classes, counts),
  });
}
