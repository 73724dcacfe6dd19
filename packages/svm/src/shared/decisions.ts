// What a model makes of its decision values.
import {
  type ClassifierModel,
  type Features,
  type Label,
  Matrix,
  type PredictOptions,
  type Schema,
} from "@ml/core";
import { classSchema } from "@ml/core/authoring";

/** Writes the outputs for a block of rows' decision values, from `into[offset]` on. */
export type Conclude = (decisions: Float64Array, into: Float64Array, offset: number) => void;

/** Finds the decision values of each row of X, and gives the `width` outputs that `conclude` draws from them. */
export type Decide = (
  X: Features,
  options: PredictOptions | undefined,
  width: number,
  conclude: Conclude,
) => Float64Array;

export const copyDecisions: Conclude = (decisions, into, offset) => into.set(decisions, offset);

/** The error for a block whose decision values are not all finite. */
export function overflowIn(decisions: Float64Array, firstRow: number, valuesPerRow: number): RangeError {
  const row = firstRow + Math.floor(decisions.findIndex((value) => !Number.isFinite(value)) / valuesPerRow);
  return new RangeError(`Row ${row}: its values are so large that the decision value overflows.`);
}

/** How a classifier's decision values stand for its classes. A row's values begin at `start`. */
export interface Election {
  readonly valuesPerRow: number;
  winner(decisions: Float64Array, start: number): number;
  /** Does any fitting that probabilities still need. It may use the arena, so it comes before the decisions do. */
  calibrate(): void;
  writeProbabilities(decisions: Float64Array, start: number, into: Float64Array, offset: number): void;
  /** The columns of `decisionFunction`, with more than two classes. */
  columns(): Schema;
}

export interface DecidingClassifier<Class extends Label> extends ClassifierModel<Class> {
  /** With two classes, a value for each row, positive for the second class. With more, a matrix. */
  decisionFunction(X: Features, options?: PredictOptions): Float64Array | Matrix;
}

export function electionMembers<Class extends Label>(
  classes: readonly Class[],
  decide: Decide,
  election: Election,
): Pick<DecidingClassifier<Class>, "task" | "classes" | "predict" | "predictProba" | "decisionFunction"> {
  let classColumns: Schema | undefined;
  let decisionColumns: Schema | undefined;
  const { valuesPerRow } = election;
  const writeWinners: Conclude = (decisions, into, offset) => {
    for (let start = 0, place = offset; start < decisions.length; start += valuesPerRow) {
      into[place++] = election.winner(decisions, start);
    }
  };
  const writeProbabilities: Conclude = (decisions, into, offset) => {
    for (let row = 0; row * valuesPerRow < decisions.length; row++) {
      election.writeProbabilities(decisions, row * valuesPerRow, into, offset + row * classes.length);
    }
  };
  function tabulate(
    X: Features,
    options: PredictOptions | undefined,
    schema: Schema,
    conclude: Conclude,
  ): Matrix {
    const width = schema.columns.length;
    const data = decide(X, options, width, conclude);
    return new Matrix(data, [data.length / width, width], schema);
  }
  return {
    task: "classification",
    classes: Object.freeze(classes),
    predict(X, options) {
      const codes = decide(X, options, 1, writeWinners);
      const labels = new Array<Class>(codes.length);
      for (let row = 0; row < codes.length; row++) labels[row] = classes[codes[row] | 0];
      return labels;
    },
    predictProba(X, options) {
      election.calibrate();
      classColumns ??= classSchema(classes);
      return tabulate(X, options, classColumns, writeProbabilities);
    },
    decisionFunction(X, options) {
      if (classes.length === 2) return decide(X, options, 1, copyDecisions);
      decisionColumns ??= election.columns();
      return tabulate(X, options, decisionColumns, copyDecisions);
    },
  };
}
