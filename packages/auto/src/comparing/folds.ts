// The folds on which all the candidates are compared.
import { classTotals, countOf, indexes, readClasses } from "@ml/core/authoring";
import { kFold, type PredictionTask, stratifiedKFold } from "@ml/validation";
import type { TrainingPlan } from "../training/planTraining.js";

export interface ComparisonFolds {
  /** Each trains on all the rows that it does not test. */
  readonly folds: readonly { readonly testRows: Int32Array }[];
  /** The training rows of the fold that has fewest. */
  readonly trainRowCount: number;
}

/** Fewer cannot fill folds. */
const LEAST_ROWS = 4;

/**
 * A row that is alone in its class stays in training. No model could predict it, so its loss would only drown
 * the others'; and without it a fold might have one class left.
 */
function testableRows(y: TrainingPlan["y"], task: PredictionTask): Int32Array {
  if (task === "regression") return indexes(y.length);
  const { classes, codes } = readClasses(y, "y");
  const sizes = classTotals(codes, classes.length);
  return indexes(y.length).filter((row) => sizes[codes[row]] > 1);
}

function requireRows(rowCount: number, testableCount: number): void {
  if (rowCount < LEAST_ROWS) {
    throw new RangeError(
      `Comparing models takes at least ${LEAST_ROWS} rows besides those held out, and there are ${rowCount}. Name one model instead.`,
    );
  }
  if (testableCount === 0) {
    throw new RangeError(
      `Models cannot be compared on ${countOf(rowCount, "row")} that are each the only one of their class. Name one model instead.`,
    );
  }
}

/** Many rows give a steady score from few folds, and few rows need several shuffles. */
export function foldsFor(
  y: TrainingPlan["y"],
  task: PredictionTask,
  { folds: asked, seed }: { readonly folds: number | undefined; readonly seed: number },
): ComparisonFolds {
  const rows = testableRows(y, task);
  requireRows(y.length, rows.length);
  const count = asked ?? Math.min(rows.length, y.length > 10_000 ? 3 : 5);
  const repeats = asked === undefined && y.length < 500 && count < rows.length ? 2 : 1;
  const options = { folds: count, repeats, seed };
  const plans =
    task === "regression"
      ? kFold(options).plan({ rowCount: rows.length })
      : stratifiedKFold(options).plan({
          rowCount: rows.length,
          classCodes: readClasses(
            Array.from(rows, (row) => y[row]),
            "y",
          ).codes,
        });
  return {
    folds: plans.map(({ testRows }) => ({ testRows: testRows.map((place) => rows[place]) })),
    trainRowCount: y.length - Math.ceil(rows.length / count),
  };
}
