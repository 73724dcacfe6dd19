import { select, slider } from "../../ui/controls.js";
import { type Chapter, ladder, type Step } from "../step.js";
import type * as bag from "../steps/bagging.js";
import type * as tree from "../steps/decision-trees.js";
import type * as boosting from "../steps/gradient-boosting.js";
import type * as forest from "../steps/random-forests.js";

const decisionTrees: Step<tree.Settings> = {
  id: "decision-trees",
  title: "Decision trees",
  summary: "Questions with yes or no answers, which you can read.",
  method:
    "A tree tries every threshold in every column, and splits the rows where the two sides come out purest. Then it does the same within each side. A leaf predicts the commonest class of its rows, so the regions are boxes. Units do not matter, so nothing needs scaling.",
  experiment:
    "Two questions nearly tell the species apart. Go deeper: the tree carves out boxes for a few odd birds, and the test accuracy slips. Larger leaves hold it back.",
  controls: () => ({
    maxDepth: slider("Depth", { min: 1, max: 6, value: 2 }),
    minSamplesLeaf: ladder("Smallest leaf", [1, 2, 5, 10, 20, 40], 1),
    criterion: select("Impurity", [
      { value: "gini", label: "Gini" },
      { value: "entropy", label: "Entropy" },
    ]),
  }),
};

const bagging: Step<bag.Settings> = {
  id: "bagging",
  title: "Bagging",
  summary: "Average many unsteady trees into a steady one.",
  method:
    "A deep tree follows the noise, and a slightly different sample gives a very different tree. Bagging puts that to use. It fits each tree on its own sample of the rows, drawn with replacement, and averages their predictions. What the trees share is mostly signal, and much of their noise cancels.",
  experiment:
    "Go from 1 tree to 100: the error falls, then levels off. Smaller samples make the trees less alike, and their mean smoother.",
  controls: () => ({
    nEstimators: ladder("Trees", [1, 2, 5, 10, 20, 50, 100], 50),
    maxDepth: slider("Depth", { min: 1, max: 12, value: 10 }),
    maxSamples: slider("Sample share", { min: 0.1, max: 1, step: 0.1, value: 0.4 }),
  }),
};

const randomForests: Step<forest.Settings> = {
  id: "random-forests",
  title: "Random forests",
  summary: "Bagged trees that are made to differ.",
  method:
    "Bagged trees all reach for the same strong column, and so make the same mistakes. A random forest lets each split choose from only a few columns, drawn at random, which makes the trees differ. Each tree also leaves out about a third of the rows. Predicting every row from the trees that never saw it gives the out-of-bag score, a test that costs no data.",
  experiment:
    "Try all six columns at each split, which is plain bagging, and then only one. Importance, a column's share of the error that the splits removed, spreads more evenly over columns that carry much the same news.",
  controls: () => ({
    nEstimators: ladder("Trees", [20, 50, 100, 200, 500], 100),
    columnsTried: slider("Columns tried", { min: 1, max: 6, value: 2 }),
    minSamplesLeaf: ladder("Smallest leaf", [1, 2, 5, 10, 20, 40], 1),
  }),
};

const gradientBoosting: Step<boosting.Settings> = {
  id: "gradient-boosting",
  title: "Gradient boosting",
  summary: "Small trees, each correcting those before it.",
  method:
    "Boosting starts from the mean. Each round fits a small tree to the errors that remain, and adds a fraction of it, the learning rate. Unlike a forest, it can have too many trees: the training loss keeps falling, but the loss on validation rows turns upward once the errors that remain are noise.",
  experiment:
    "Start at 1 round, and watch the curve grow out of a flat line. A high learning rate gets there sooner, and overfits sooner.",
  controls: () => ({
    nEstimators: ladder("Rounds", [1, 2, 5, 10, 20, 50, 100, 200, 500], 100),
    learningRate: ladder("Learning rate", [0.01, 0.03, 0.1, 0.3, 1], 0.1),
    maxDepth: slider("Depth", { min: 1, max: 6, value: 2 }),
  }),
};

export const trees: Chapter = {
  title: "Trees and ensembles",
  steps: [decisionTrees, bagging, randomForests, gradientBoosting],
};
