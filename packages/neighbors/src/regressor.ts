import type { Features, PredictOptions, RegressorModel } from "@ml/core";
import {
  areFinite,
  checkFitOptions,
  type DesignRows,
  defineLearner,
  type FitRegressor,
  type LearnerFactory,
  packNumbers,
  parseSaved,
  readNumbers,
  requireSound,
  savedNumbers,
  saveModel,
  withMatchedRows,
} from "@ml/core/authoring";
import { describeMemory, openTrainingRows } from "./memory.js";
import { type KnnOptions, knnRules } from "./options.js";
import { origin } from "./origin.js";
import { type FindsNeighbors, kNeighbors } from "./queries.js";
import { type Ballot, collectVotes, enrolVoters, packVoters, unpackVoters, type Voters } from "./votes.js";

/** What fitting `knnRegressor` gives. */
export type KnnRegressorModel = RegressorModel & FindsNeighbors;

const FORMAT = { type: "knnRegressor", formatVersion: 1 };
/** Targets so scaled add up without overflow, however many there are. */
const SAFE_SCALE = 2 ** -32;

function weightedMean(
  targets: Float64Array,
  { rows, weights }: Ballot,
  first: number,
  k: number,
  scale: number,
): number {
  let sum = 0;
  let total = 0;
  for (let place = first; place < first + k; place++) {
    sum += weights[place] * scale * targets[rows[place]];
    total += weights[place];
  }
  return sum / total / scale;
}

function neighborMeans(voters: Voters, targets: Float64Array, queries: DesignRows): Float64Array {
  const k = voters.nNeighbors;
  const means = new Float64Array(queries.rowCount);
  collectVotes(voters, queries, (ballot) => {
    for (let first = 0, query = ballot.start; first < ballot.rows.length; first += k, query++) {
      const mean = weightedMean(targets, ballot, first, k, 1);
      means[query] = Number.isFinite(mean) ? mean : weightedMean(targets, ballot, first, k, SAFE_SCALE);
    }
  });
  return means;
}

function createModel(voters: Voters, targets: Float64Array): KnnRegressorModel {
  return Object.freeze({
    ...describeMemory(voters),
    task: "regression",
    predict: (X: Features, options?: PredictOptions) =>
      withMatchedRows(voters.design, X, options, (queries) => neighborMeans(voters, targets, queries)),
    kNeighbors: kNeighbors.bind(undefined, voters),
    toJSON: () => saveModel(FORMAT, { targets: packNumbers(targets), ...packVoters(voters) }),
  });
}

function load(saved: unknown): KnnRegressorModel {
  const { targets } = parseSaved(saved, { targets: savedNumbers() });
  requireSound(areFinite(targets), "a target is not a finite number");
  return createModel(unpackVoters(FORMAT.type, saved, targets.length), targets);
}

/** Predicts the mean target of the nearest training rows. */
export const knnRegressor: LearnerFactory<
  "regression",
  KnnOptions,
  FitRegressor<KnnRegressorModel>,
  KnnRegressorModel
> = /* @__PURE__ */ defineLearner({
  ...FORMAT,
  origin,
  task: "regression",
  rules: /* @__PURE__ */ knnRules(),
  takesWeights: () => false,
  fitWith:
    (options): FitRegressor<KnnRegressorModel> =>
    (X, y, fitOptions = {}) => {
      checkFitOptions(FORMAT.type, fitOptions);
      const rows = openTrainingRows(FORMAT.type, X);
      const targets = readNumbers(y, "y", rows.rowCount);
      return createModel(enrolVoters(rows, options), targets);
    },
  load,
});
