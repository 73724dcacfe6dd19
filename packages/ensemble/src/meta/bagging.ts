// Breiman (1996), "Bagging predictors": the mean of members fitted on random samples of the rows and columns.
import {
  type Classifier,
  type ClassifierModel,
  type Features,
  type FitOptions,
  type Label,
  Matrix,
  type Model,
  type NumericTarget,
  type Random,
  type Regressor,
  type RegressorModel,
  type SavedModel,
  seededRandom,
  type Target,
} from "@ml/core";
import {
  classSchema,
  countOf,
  frozenCopy,
  gather,
  indexes,
  type LearnerFactory,
  option,
  packArray,
  parseSaved,
  reportProgress,
  requireMemory,
  requireSound,
  savedArray,
  savedNumber,
} from "@ml/core/authoring";
import { decisionTreeClassifier, decisionTreeRegressor } from "@ml/tree";
import * as v from "valibot";
import {
  type Assembly,
  defineEnsemble,
  type EnsembleDefinition,
  type EnsembleModel,
  type LearnerFor,
  learnerRule,
  type SupervisedTask,
} from "./defineEnsemble.js";
import {
  type Ensemble,
  type Member,
  meanImportances,
  meanOpinion,
  outputCountOf,
  outputsOf,
} from "./members.js";
import { type OutOfBag, OutOfBagTally } from "./outOfBag.js";
import { drawCounts, drawDistinct, positiveRows, repeatedRows, weightedRows } from "./sampling.js";
import { SOLE_CLASS } from "./soleClass.js";
import {
  attempt,
  fitMember,
  type MemberLearner,
  type Problem,
  pooledWarnings,
  requireRoomForMembers,
  reseeded,
  type Sample,
  throwCause,
  withRandomTies,
} from "./training.js";

/** The options of `baggingClassifier` and `baggingRegressor`. */
export interface BaggingOptions<Estimator = Classifier | Regressor> {
  /** The members' learner. Default null: a fully grown decision tree. */
  readonly estimator: Estimator | null;
  /** Default 10. */
  readonly nEstimators: number;
  /** The rows that each member draws: a share up to 1, or a count from 2. Default 1. */
  readonly maxSamples: number;
  /** The columns that each member sees: a share up to 1, or a count from 2. Default 1. */
  readonly maxFeatures: number;
  /** Whether rows are drawn with replacement. Default true. */
  readonly bootstrap: boolean;
  /** Whether to predict each training row from the members that did not draw it. Default false. */
  readonly oobScore: boolean;
  readonly seed: number;
}

export interface BaggingModel<Estimator extends Model> extends EnsembleModel<Estimator> {
  /** For each member, its columns' places in `schema.columns`. */
  readonly estimatorColumns: readonly (readonly number[])[];
  /** The members' mean, in the order of `schema.columns`, if they have importances. */
  readonly featureImportances: readonly number[] | undefined;
  /** Accuracy or R² out of bag. Null without the option `oobScore`, or if no row was out of bag. */
  readonly oobScore: number | null;
}

/** What fitting `baggingClassifier` gives. */
export type BaggingClassifierModel<Class extends Label = Label> = BaggingModel<ClassifierModel<Class>> &
  ClassifierModel<Class> & {
    /** With the option `oobScore`, each training row's probabilities: NaN if every member drew it. */
    readonly oobProba: Matrix | null;
  };

/** What fitting `baggingRegressor` gives. */
export type BaggingRegressorModel = BaggingModel<RegressorModel> &
  RegressorModel & {
    /** With the option `oobScore`, each training row's prediction: NaN if every member drew it. */
    readonly oobPrediction: Float64Array | null;
  };

function assemble(ensemble: Ensemble, outOfBag: OutOfBag | undefined): Assembly {
  const { schema, classes, members } = ensemble;
  const allColumns = Object.freeze([...indexes(schema.columns.length)]);
  const outputs = outOfBag?.outputs.slice() ?? null;
  const width = outputCountOf(classes);
  return {
    ensemble,
    outputs: meanOpinion(ensemble, outputsOf),
    extras: {
      estimatorColumns: Object.freeze(members.map(({ columns }) => frozenCopy(columns) ?? allColumns)),
      featureImportances: meanImportances(ensemble),
      oobScore: outOfBag?.score ?? null,
      ...(classes
        ? {
            oobProba: outputs && new Matrix(outputs, [outputs.length / width, width], classSchema(classes)),
          }
        : { oobPrediction: outputs }),
    },
    pack: () => (outOfBag ? { outOfBag: { ...outOfBag, outputs: packArray(outOfBag.outputs) } } : {}),
  };
}

/** Gives the function that draws one member's rows and columns. */
function samplerFor(
  problem: Problem,
  options: BaggingOptions,
  learner: MemberLearner,
): (random: Random) => Sample {
  const { type, weights } = problem;
  const { rowCount, columnCount } = problem.matrix;
  function resolve(
    name: "maxSamples" | "maxFeatures",
    available: number,
    noun: string,
    isLimit: boolean,
  ): number {
    const value = options[name];
    if (isLimit && value > available)
      throw new RangeError(`${type}: ${name} is ${value}, and there are only ${countOf(available, noun)}.`);
    return value > 1 ? value : Math.max(1, Math.floor(value * available));
  }
  const candidates = weights ? positiveRows(weights) : indexes(rowCount);
  const drawCount = resolve("maxSamples", candidates.length, "row", !options.bootstrap);
  const width = resolve("maxFeatures", columnCount, "column", true);
  requireMemory(8 * drawCount * (width + 2), () => `A sample of ${countOf(drawCount, "row")}`);

  function drawRows(random: Random): Sample {
    if (options.bootstrap) {
      const counts = drawCounts(random, rowCount, drawCount, weights);
      return learner.takesWeights ? weightedRows(counts) : repeatedRows(counts, drawCount);
    }
    const rows = drawDistinct(random, candidates, drawCount);
    return { rows, weights: weights && gather(weights, rows) };
  }
  return (random) => ({
    ...drawRows(random),
    columns: width < columnCount ? [...drawDistinct(random, indexes(columnCount), width)] : undefined,
  });
}

function bag(problem: Problem, options: BaggingOptions, learner: MemberLearner): Assembly {
  const { nEstimators } = options;
  requireRoomForMembers(nEstimators);
  const drawSample = samplerFor(problem, options, learner);
  const random = seededRandom(options.seed);
  const tally = options.oobScore ? new OutOfBagTally(problem) : undefined;
  const members: Member[] = [];
  let firstError: Error | undefined;
  for (let round = 1; round <= nEstimators; round++) {
    const sample = drawSample(random);
    const result = attempt(problem, () => {
      const member = fitMember(reseeded(learner, random), problem, sample);
      tally?.add(member, sample.rows as Int32Array);
      return member;
    });
    if (result instanceof Error) firstError ??= result;
    else members.push(result);
    reportProgress(problem, { completed: round, total: nEstimators });
  }

  const warnings = pooledWarnings(members);
  if (firstError) {
    // Members whose sample had one class never ran the learner.
    if (members.every(({ model }) => model.type === SOLE_CLASS.type))
      throwCause(learner, problem, firstError);
    warnings.unshift(
      `${nEstimators - members.length} of ${countOf(nEstimators, "member")} failed, and the model goes without. ` +
        `The first, on its own sample: ${firstError.message}`,
    );
  }
  const outOfBag = tally?.finish(warnings);
  return assemble({ schema: problem.matrix.schema, classes: problem.classes, members, warnings }, outOfBag);
}

function load(ensemble: Ensemble, saved: SavedModel): Assembly {
  const { outOfBag } = parseSaved(saved, {
    outOfBag: v.optional(v.object({ outputs: savedArray(Float64Array), score: v.nullable(savedNumber()) })),
  });
  requireSound(
    (outOfBag?.outputs.length ?? 0) % outputCountOf(ensemble.classes) === 0,
    "its out-of-bag results are cut short",
  );
  return assemble(ensemble, outOfBag);
}

function bagging<Kind extends SupervisedTask>(
  type: string,
  task: Kind,
  defaultLearner: () => MemberLearner,
): EnsembleDefinition<Kind, BaggingOptions<LearnerFor<Kind>>> {
  const shareOrCount = option.custom(
    1,
    "a share (above 0 and at most 1) or a whole number",
    (value) => typeof value === "number" && value > 0 && (value <= 1 || Number.isInteger(value)),
  );
  return {
    type,
    task,
    rules: {
      estimator: learnerRule(task),
      nEstimators: option.integer(10, { min: 1 }),
      maxSamples: shareOrCount,
      maxFeatures: shareOrCount,
      bootstrap: option.boolean(true),
      oobScore: option.boolean(false),
      seed: option.seed(),
    },
    checkOptions({ oobScore, bootstrap, maxSamples }) {
      if (oobScore && !bootstrap && maxSamples === 1)
        throw new TypeError(`${type}: oobScore needs bootstrap, or a maxSamples that leaves rows out.`);
    },
    takesWeights: ({ bootstrap, estimator }) => bootstrap || !estimator || Boolean(estimator.takesWeights),
    fit: (problem, options) => bag(problem, options, withRandomTies(options.estimator ?? defaultLearner())),
    load,
  };
}

/** The mean probabilities of classifiers fitted on random samples. */
export const baggingClassifier: LearnerFactory<
  "classification",
  BaggingOptions<Classifier>,
  <Class extends Label>(X: Features, y: Target<Class>, options?: FitOptions) => BaggingClassifierModel<Class>,
  BaggingClassifierModel
> = /* @__PURE__ */ defineEnsemble(
  /* @__PURE__ */ bagging("baggingClassifier", "classification", () => decisionTreeClassifier()),
);

/** The mean prediction of regressors fitted on random samples. */
export const baggingRegressor: LearnerFactory<
  "regression",
  BaggingOptions<Regressor>,
  (X: Features, y: NumericTarget, options?: FitOptions) => BaggingRegressorModel,
  BaggingRegressorModel
> = /* @__PURE__ */ defineEnsemble(
  /* @__PURE__ */ bagging("baggingRegressor", "regression", () => decisionTreeRegressor()),
);
