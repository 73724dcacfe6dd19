// Reads what decision trees and forests are fitted to.
import type { Features, FitOptions, Label, NumericTarget, Schema, Target } from "@ml/core";
import {
  checkFitOptions,
  classFactors,
  countOf,
  gather,
  indexes,
  type RowSource,
  readFeatures,
  readNumbers,
  readTrainingClasses,
  readWeights,
  requireMemory,
  selectRows,
} from "@ml/core/authoring";
import type { Criterion } from "./fittedTree.js";
import { type KeptRanks, keptRanksOf } from "./keptRanks.js";
import type { ClassificationTreeOptions } from "./options.js";

/** The training rows of some weight. */
export interface TreeProblem<Class extends Label = Label> {
  readonly schema: Schema;
  readonly rows: RowSource;
  /** Each row's number in X, and the number of rows there. */
  readonly rowNumbers: Int32Array;
  readonly givenRowCount: number;
  /** For classes, their numbers. */
  readonly targets: Float64Array;
  readonly classes: readonly Class[] | undefined;
  readonly criterion: Criterion;
  /** With the classes' weights in them. */
  readonly weights: Float64Array;
  /** The weights as the user gave them. */
  readonly repeats: Float64Array | undefined;
  readonly keptRanks: KeptRanks | undefined;
}

/** The least that one thread needs: each cell's value and rank, and each row's working space and nodes. */
export const bytesToGrow = (rowCount: number, columnCount: number): number =>
  rowCount * (12 * columnCount + 400);

function readRows(type: string, X: Features, fitOptions: FitOptions) {
  checkFitOptions(type, fitOptions);
  const reader = readFeatures(X);
  const { schema, rowCount } = reader;
  const width = schema.columns.length;
  requireMemory(
    bytesToGrow(rowCount, width),
    () => `${type} on ${countOf(rowCount, "row")} × ${countOf(width, "column")}`,
  );
  const given = readWeights(fitOptions.weights, rowCount);
  const rowNumbers = given?.includes(0)
    ? indexes(rowCount).filter((row) => given[row] > 0)
    : indexes(rowCount);
  const repeats = given && gather(given, rowNumbers);
  const weights = repeats ?? new Float64Array(rowCount).fill(1);
  const fields = {
    schema,
    rows: selectRows(reader, width, rowNumbers),
    rowNumbers,
    givenRowCount: rowCount,
    weights,
    repeats,
    keptRanks: keptRanksOf(X),
  };
  return { fields, given };
}

/** Checks the arguments of a regressor's `fit`, and gives them as `growTrees` takes them. */
export function readRegressionProblem(
  type: string,
  X: Features,
  y: NumericTarget,
  fitOptions: FitOptions,
): TreeProblem {
  const { fields } = readRows(type, X, fitOptions);
  const targets = gather(readNumbers(y, "y", fields.givenRowCount), fields.rowNumbers);
  // A forest adds up its trees' values before it divides.
  const huge = targets.findIndex((target) => Math.abs(target) > 1e300);
  if (huge >= 0)
    throw new RangeError(`Row ${fields.rowNumbers[huge]}: y is ${targets[huge]}, and the limit is ±1e300.`);
  return { targets, classes: undefined, criterion: "squaredError", ...fields };
}

/** Checks the arguments of a classifier's `fit`, and gives them as `growTrees` takes them. */
export function readClassificationProblem<Class extends Label>(
  type: string,
  X: Features,
  y: Target<Class>,
  fitOptions: FitOptions,
  { criterion, classWeight }: ClassificationTreeOptions,
): TreeProblem<Class> & { readonly classes: readonly Class[] } {
  const { fields, given } = readRows(type, X, fitOptions);
  const labels = readTrainingClasses(y, fields.givenRowCount);
  const factors = classFactors(classWeight, labels, given);
  const targets = gather(labels.codes, fields.rowNumbers);
  const weights = factors
    ? fields.weights.map((weight, row) => weight * factors[targets[row]])
    : fields.weights;
  return { targets, classes: labels.classes, criterion, ...fields, weights };
}
