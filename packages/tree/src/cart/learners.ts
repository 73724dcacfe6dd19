import type {
  ClassifierModel,
  Features,
  FitOptions,
  Label,
  NumericTarget,
  RegressorModel,
  Target,
} from "@ml/core";
import {
  classifierMembers,
  defineLearner,
  type LearnerFactory,
  parseSaved,
  savedClasses,
  saveModel,
} from "@ml/core/authoring";
import { prune } from "../explain/prune.js";
import { origin } from "../origin.js";
import { averagerOf } from "../predicting/averages.js";
import { growTrees } from "./growTrees.js";
import { type DecisionTree, type DecisionTreeModel, describeTree, packTree, unpackTree } from "./model.js";
import {
  classificationTreeRules,
  type DecisionTreeClassifierOptions,
  type DecisionTreeRegressorOptions,
  type LoneTreeOptions,
  regressionTreeRules,
  type TreeOptions,
  withLoneTreeRules,
} from "./options.js";
import { readClassificationProblem, readRegressionProblem, type TreeProblem } from "./problem.js";

/** What fitting `decisionTreeRegressor` gives. */
export type DecisionTreeRegressorModel = DecisionTreeModel<number> & RegressorModel;
/** What fitting `decisionTreeClassifier` gives. */
export type DecisionTreeClassifierModel<Class extends Label = Label> = DecisionTreeModel<Class> &
  ClassifierModel<Class>;

type FitRegressor = (X: Features, y: NumericTarget, options?: FitOptions) => DecisionTreeRegressorModel;
type FitClassifier = <Class extends Label>(
  X: Features,
  y: Target<Class>,
  options?: FitOptions,
) => DecisionTreeClassifierModel<Class>;

const REGRESSOR = { type: "decisionTreeRegressor", formatVersion: 1 };
const CLASSIFIER = { type: "decisionTreeClassifier", formatVersion: 1 };

function fitTree(
  problem: TreeProblem,
  options: TreeOptions & LoneTreeOptions,
  fitOptions: FitOptions,
): DecisionTree {
  const { schema, criterion, classes } = problem;
  return prune({ schema, criterion, classes, ...growTrees(problem, options, fitOptions) }, options);
}

function regressorModel(tree: DecisionTree): DecisionTreeRegressorModel {
  return Object.freeze({
    type: REGRESSOR.type,
    task: "regression",
    ...describeTree<number>(tree),
    predict: averagerOf(REGRESSOR.type, tree.trees, tree.schema),
    toJSON: () => saveModel(REGRESSOR, packTree(tree)),
  });
}

function classifierModel<Class extends Label>(
  tree: DecisionTree,
  classes: readonly Class[],
): DecisionTreeClassifierModel<Class> {
  return Object.freeze({
    type: CLASSIFIER.type,
    ...describeTree<Class>(tree),
    ...classifierMembers(classes, averagerOf(CLASSIFIER.type, tree.trees, tree.schema)),
    toJSON: () => saveModel(CLASSIFIER, packTree(tree)),
  });
}

/** A CART tree that predicts a number: the mean of a leaf's rows. */
export const decisionTreeRegressor: LearnerFactory<
  "regression",
  DecisionTreeRegressorOptions,
  FitRegressor,
  DecisionTreeRegressorModel
> = /* @__PURE__ */ defineLearner({
  ...REGRESSOR,
  origin,
  task: "regression",
  rules: /* @__PURE__ */ withLoneTreeRules(/* @__PURE__ */ regressionTreeRules()),
  fitWith:
    (options): FitRegressor =>
    (X, y, fitOptions = {}) =>
      regressorModel(fitTree(readRegressionProblem(REGRESSOR.type, X, y, fitOptions), options, fitOptions)),
  load: (saved) => regressorModel(unpackTree(saved, undefined)),
});

/** A CART tree that predicts a class. Its probabilities are the shares of a leaf's rows. */
export const decisionTreeClassifier: LearnerFactory<
  "classification",
  DecisionTreeClassifierOptions,
  FitClassifier,
  DecisionTreeClassifierModel
> = /* @__PURE__ */ defineLearner({
  ...CLASSIFIER,
  origin,
  task: "classification",
  rules: /* @__PURE__ */ withLoneTreeRules(/* @__PURE__ */ classificationTreeRules()),
  fitWith:
    (options): FitClassifier =>
    (X, y, fitOptions = {}) => {
      const problem = readClassificationProblem(CLASSIFIER.type, X, y, fitOptions, options);
      return classifierModel(fitTree(problem, options, fitOptions), problem.classes);
    },
  load(saved) {
    const { classes } = parseSaved(saved, { classes: savedClasses() });
    return classifierModel(unpackTree(saved, classes), classes);
  },
});
