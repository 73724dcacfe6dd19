import { select, slider } from "../../ui/controls.js";
import { type Chapter, ladder, type Step } from "../step.js";
import type * as logistic from "../steps/logistic-regression.js";
import type * as neighbours from "../steps/nearest-neighbours.js";
import type * as svc from "../steps/support-vector-classification.js";

const logisticRegression: Step<logistic.Settings> = {
  id: "logistic-regression",
  title: "Logistic regression",
  summary: "From a line to a probability, and from there to a decision.",
  method:
    "To predict one of two classes, fit a line to the logarithm of the odds. As a probability, that line is an S-shaped curve between 0 and 1, and the fit picks the curve under which the observed classes are likeliest. A threshold turns the probability into a decision. The confusion matrix counts the decisions that were right, and both ways of being wrong.",
  experiment:
    "Move the threshold for calling an Adélie penguin male. One kind of mistake is traded for the other, while the area under the ROC curve, which sums up all thresholds, stays the same.",
  controls: () => ({
    threshold: slider("Threshold", { min: 0.1, max: 0.9, step: 0.1, value: 0.5 }),
    column: select("Predict sex from", [
      { value: "mass", label: "Mass" },
      { value: "billDepth", label: "Bill depth" },
      { value: "flipperLength", label: "Flipper length" },
    ]),
  }),
};

const nearestNeighbours: Step<neighbours.Settings> = {
  id: "nearest-neighbours",
  title: "Nearest neighbours",
  summary: "Let the most similar rows vote.",
  method:
    "The model is the training rows themselves. To classify a point, it finds the k nearest rows and lets them vote, equally or by closeness. A small k follows every stray point, and a large one smooths away real shape. Distances depend on units, so columns usually need scaling first; these two already share one.",
  experiment:
    "Set k to 1. Every training row is its own neighbour, so the training accuracy is perfect, and tells you nothing. Then raise k until the moons blur.",
  controls: () => ({
    nNeighbors: ladder("Neighbours, k", [1, 3, 5, 9, 15, 25, 51, 101], 9),
    weights: select("Votes", [
      { value: "uniform", label: "Equal" },
      { value: "distance", label: "By closeness" },
    ]),
    noise: slider("Noise", { min: 0.05, max: 0.5, step: 0.05, value: 0.3 }),
  }),
};

const supportVectorClassification: Step<svc.Settings> = {
  id: "support-vector-classification",
  title: "Support vector classification",
  summary: "The boundary with the widest margin, straight or curved.",
  method:
    "An SVC looks for the boundary with the widest empty margin between the classes. C is the price of a row that lies inside the margin or on the wrong side. Those rows and the ones on the margin's edge are the support vectors, and the rest play no part. The radial kernel compares rows by closeness, which lets the boundary curve; the larger gamma is, the more tightly.",
  experiment:
    "Choose the linear kernel, and no C will part the moons. With the radial one, raise gamma until the boundary breaks into islands.",
  controls: () => ({
    kernel: select("Kernel", [
      { value: "rbf", label: "Radial" },
      { value: "linear", label: "Linear" },
    ]),
    C: ladder("C", [0.1, 0.3, 1, 3, 10, 30, 100, 300], 3),
    gamma: ladder("Gamma, if radial", [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100], 1),
  }),
};

export const classification: Chapter = {
  title: "Classification",
  steps: [logisticRegression, nearestNeighbours, supportVectorClassification],
};
