// Matches the columns of probabilities or scores to the classes of the truth.
import { type Label, Matrix, type NdArrayLike, type NumericTarget, toMatrix } from "@ml/core";
import { type Classes, countOf, isNdArray, listValues, readNumbers } from "@ml/core/authoring";
import { recode, requireSameLength } from "./inputs.js";

/** A column for each class, as `predictProba` gives. For two classes, the second one's column is enough. */
export type ClassScores = Matrix | NdArrayLike | readonly ArrayLike<number>[] | ArrayLike<number>;

export interface ScoredRows {
  readonly scores: Matrix;
  readonly classes: readonly Label[];
  readonly classCount: number;
  /** Each row's true class, in the order of the columns. */
  readonly codes: Int32Array;
}

function readScores(given: ClassScores, name: string): Matrix {
  const first: unknown = Array.isArray(given) ? given[0] : undefined;
  const hasRows = isNdArray(given) ? given.shape.length > 1 : typeof first === "object" && first !== null;
  if (!hasRows) {
    const values = readNumbers(given as NumericTarget, name);
    return new Matrix(values, [values.length, 1]);
  }
  const scores = toMatrix(given as NdArrayLike);
  const notNumbers = scores.schema.columns.findIndex(({ type }) => type !== "number");
  if (notNumbers >= 0) throw new TypeError(`Column ${notNumbers} of the ${name} does not hold numbers.`);
  const gap = scores.data.findIndex(Number.isNaN);
  if (gap < 0) return scores;
  const { columnCount } = scores;
  throw new TypeError(
    `Row ${Math.floor(gap / columnCount)}, column ${gap % columnCount} of the ${name} is missing.`,
  );
}

/** The matrix from `predictProba` names its columns after the classes. */
function classesNamedBy(scores: Matrix, present: readonly Label[]): readonly Label[] | undefined {
  if (!scores.schema.named || scores.columnCount === 1) return undefined;
  const byName = new Map(present.map((label) => [String(label), label]));
  return byName.size === present.length
    ? scores.columnNames.map((name) => byName.get(name) ?? name)
    : undefined;
}

export function readScoredRows(
  truth: Classes<Label>,
  given: ClassScores,
  name: string,
  givenClasses?: readonly Label[],
): ScoredRows {
  const scores = readScores(given, name);
  requireSameLength(truth.codes.length, scores.rowCount, "prediction");
  const classes = givenClasses ?? classesNamedBy(scores, truth.classes) ?? truth.classes;
  const classCount = Math.max(2, scores.columnCount);
  if (classes.length !== classCount) {
    const advice =
      classes.length < classCount ? "Pass them all as the option classes." : "Give a column for each.";
    throw new RangeError(
      `The ${name} are for ${classCount} classes, but ${givenClasses ? "classes" : "the truth"} has ` +
        `${countOf(classes.length, "class", "classes")}: ${listValues(classes)}. ${advice}`,
    );
  }
  return { scores, classes, classCount, codes: recode(truth, classes, "truth") };
}
