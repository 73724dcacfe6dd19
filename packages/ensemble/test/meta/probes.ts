// Learners whose results are plain arithmetic, and that keep what they were given.
import { toMatrix } from "@ml/core";
import { defineLearner, option } from "@ml/core/authoring";
import { decisionTreeClassifier } from "@ml/tree";
import { mean } from "../helpers.js";

/** A regressor that predicts `predict(row, call)`, by default the plain mean of y. `calls` records each fit. */
export function probe({ takesWeights = false, predict = (_, { y }) => mean(y), before = (_) => {} } = {}) {
  const calls = [];
  const learner = defineLearner({
    type: "probe",
    task: "regression",
    formatVersion: 1,
    rules: { seed: option.seed() },
    takesWeights: () => takesWeights,
    fitWith:
      ({ seed }) =>
      (X, y, { weights } = {}) => {
        const matrix = toMatrix(X);
        const call = { index: calls.length, seed, X: matrix.toArray(), y: [...y], weights };
        calls.push(call);
        before(call);
        return {
          type: "probe",
          task: "regression",
          schema: matrix.schema,
          warnings: [],
          predict: (rows) => Float64Array.from(toMatrix(rows).toArray(), (row) => predict(row, call)),
        };
      },
  })();
  return { learner, calls };
}

export const failing = (when) =>
  probe({
    before(call) {
      if (when(call)) throw new Error("No luck.");
    },
  }).learner;

/** A classification tree that says it takes no weights, and refuses them. */
export const unweightedTree = (options) =>
  defineLearner({
    ...decisionTreeClassifier,
    task: "classification",
    rules: {},
    takesWeights: () => false,
    fitWith: () => decisionTreeClassifier(options).fit,
  })();
