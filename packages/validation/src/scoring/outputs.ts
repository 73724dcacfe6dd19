// A model's answers on some rows, in a form that does not depend on which classes it happened to be trained on.
import type { ClassifierModel, Features, Label, Matrix, PredictOptions, RegressorModel } from "@ml/core";
import { describeValue } from "@ml/core/authoring";

export type PredictorModel = ClassifierModel | RegressorModel;

export type OutputKind = "predictions" | "probabilities";

export interface Outputs {
  /** A number for each row: a quantity, or an index into the classes. */
  readonly predictions?: ArrayLike<number>;
  /** Row by row, with a column for each of the classes. */
  readonly probabilities?: ArrayLike<number>;
}

/** The right answers for those rows. */
export interface Truth {
  /** A quantity, or an index into `classes`. */
  readonly target: Float64Array;
  readonly classes?: readonly Label[];
  readonly weights?: Float64Array;
}

const codeTables = /* @__PURE__ */ new WeakMap<readonly Label[], Map<Label, number>>();

function encodeLabels(labels: readonly Label[], classes: readonly Label[]): number[] {
  let codeOf = codeTables.get(classes);
  if (!codeOf) {
    codeOf = new Map(classes.map((label, code) => [label, code]));
    codeTables.set(classes, codeOf);
  }
  // Optimised, `map` makes another kind of array than it did before, and V8 then recompiles every metric.
  const codes: number[] = [];
  for (let place = 0; place < labels.length; place++) {
    const code = codeOf.get(labels[place]);
    if (code === undefined)
      throw new RangeError(
        `The model gave the class ${describeValue(labels[place])}, which y does not have.`,
      );
    codes.push(code);
  }
  return codes;
}

/** Moves each column to its class's place. A class that the model never saw has probability 0. */
function alignProbabilities(
  { data, rowCount }: Matrix,
  known: readonly Label[],
  classes: readonly Label[],
): Float64Array {
  const places = encodeLabels(known, classes);
  const aligned = new Float64Array(rowCount * classes.length);
  for (let row = 0; row < rowCount; row++) {
    for (let column = 0; column < places.length; column++) {
      aligned[row * classes.length + places[column]] = data[row * places.length + column];
    }
  }
  return aligned;
}

export function computeOutputs(
  model: PredictorModel,
  X: Features,
  classes: readonly Label[] = [],
  kinds: readonly OutputKind[],
  options?: PredictOptions,
): Outputs {
  if (model.task === "regression") return { predictions: model.predict(X, options) };
  return {
    predictions: kinds.includes("predictions") ? encodeLabels(model.predict(X, options), classes) : undefined,
    probabilities: kinds.includes("probabilities")
      ? alignProbabilities(model.predictProba(X, options), model.classes, classes)
      : undefined,
  };
}
