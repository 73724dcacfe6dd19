import type { Features, Label, SupervisedFitOptions, Target } from "@ml/core";
import {
  checkFitOptions,
  defineLearner,
  type LearnerFactory,
  parseSaved,
  readDesign,
  readTrainingClasses,
  readWeights,
  savedClasses,
  savedNumber,
  saveModel,
  withArena,
} from "@ml/core/authoring";
import * as v from "valibot";
import { origin } from "../origin.js";
import { type DecidingClassifier, electionMembers } from "../shared/decisions.js";
import { weighByClass } from "../shared/fitting.js";
import { requireLength } from "../shared/saved.js";
import {
  deciderOf,
  type KernelModel,
  kernelModel,
  type Machines,
  packMachines,
  unpackMachines,
} from "./model.js";
import { fitPairs, pairwiseElection } from "./oneAgainstOne.js";
import { type SvcOptions, svcRules } from "./options.js";
import type { Sigmoid } from "./sigmoid.js";
import { assembleMachines, readTraining, requireKernelMemory, uploadTraining } from "./training.js";

/** What fitting `svc` gives. */
export type SvcModel<Class extends Label = Label> = KernelModel &
  DecidingClassifier<Class> & {
    /** How many of the support vectors belong to each class. */
    readonly supportVectorCounts: readonly number[];
  };

type Fit = <Class extends Label>(
  X: Features,
  y: Target<Class>,
  options?: SupervisedFitOptions<Target<Class>>,
) => SvcModel<Class>;

const FORMAT = { type: "svc", formatVersion: 1 };

function createModel<Class extends Label>(
  machines: Machines,
  classes: readonly Class[],
  sigmoids: () => readonly Sigmoid[],
): SvcModel<Class> {
  return kernelModel(machines, {
    ...electionMembers(classes, deciderOf(machines), pairwiseElection(classes, sigmoids)),
    supportVectorCounts: Object.freeze(machines.groupSizes),
    toJSON: () =>
      saveModel(FORMAT, {
        classes,
        sigmoids: sigmoids(),
        ...packMachines(machines),
      }),
  });
}

const fitWith =
  (options: SvcOptions): Fit =>
  (X, y, fitOptions = {}) => {
    checkFitOptions(FORMAT.type, fitOptions);
    const rows = readDesign(FORMAT.type, X);
    // Once before y is read, which takes memory too, and again when the classes are known.
    requireKernelMemory(options, rows);
    const labels = readTrainingClasses(y, rows.rowCount);
    const classCount = labels.classes.length;
    requireKernelMemory(options, rows, classCount);
    const rowWeights = readWeights(fitOptions.weights, rows.rowCount);
    const training = readTraining(options, rows, labels.codes, rowWeights);
    const weights = weighByClass(options.classWeight, labels, rowWeights, training.set);
    const costs = weights.map((weight) => options.C * weight);

    return withArena((arena) => {
      const setting = uploadTraining(arena, training, costs);
      const problem = { options, setting, classCount, codes: training.set.targets, costs };
      const { sigmoids, ...solution } = fitPairs(problem, fitOptions);
      const machines = assembleMachines(training, { setting, costs, classCount, ...solution });
      return createModel(machines, labels.classes, sigmoids);
    });
  };

/** A support vector classifier: minimises ½|w|² + C Σ max(0, 1 - y f(x)) for each pair of classes. */
export const svc: LearnerFactory<"classification", SvcOptions, Fit, SvcModel> = /* @__PURE__ */ defineLearner(
  {
    ...FORMAT,
    origin,
    task: "classification",
    rules: /* @__PURE__ */ svcRules(),
    fitWith,
    load(saved) {
      const { classes, sigmoids } = parseSaved(saved, {
        classes: savedClasses(),
        sigmoids: v.array(v.object({ slope: savedNumber(), offset: savedNumber() })),
      });
      const machines = unpackMachines(FORMAT.type, saved, classes.length);
      if (sigmoids.length > 0) requireLength("sigmoids", sigmoids, machines.intercepts.length);
      return createModel(machines, classes, () => sigmoids);
    },
  },
);
