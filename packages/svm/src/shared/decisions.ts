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

/** Writes one row's outputs, from `into[offset]` on. */
export type Conclude = (decisions: Float64Array, into: Float64Array, offset: number) => void;

/** Finds the decision values of each row of X, and gives the `width` outputs that `conclude` draws from them. */
export type Decide = (
  X: Features,
  options: PredictOptions | undefined,
  width: number,
  conclude: Conclude,
) => Float64Array;

export const copyDecisions: Conclude = (decisions, into, offset) => {
  for (let place = 0; place < decisions.length; place++) into[offset + place] = decisions[place];
};

export function overflowIn(row: number): RangeError {
  return new RangeError(`Row ${row}: its values are so large that the decision value overflows.`);
}

/** How a classifier's decision values stand for its classes. */
export interface Election {
  winner(decisions: Float64Array): number;
  /** Writes the probabilities. */
  readonly probabilities: Conclude;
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
  const writeWinner: Conclude = (decisions, into, offset) => {
    into[offset] = election.winner(decisions);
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
      const codes = decide(X, options, 1, writeWinner);
      const labels = new Array<Class>(codes.length);
      for (let row = 0; row < codes.length; row++) labels[row] = classes[codes[row] | 0];
      return labels;
    },
    predictProba(X, options) {
      classColumns ??= classSchema(classes);
      return tabulate(X, options, classColumns, election.probabilities);
    },
    decisionFunction(X, options) {
      if (classes.length === 2) return decide(X, options, 1, copyDecisions);
      decisionColumns ??= election.columns();
      return tabulate(X, options, decisionColumns, copyDecisions);
    },
  };
}
