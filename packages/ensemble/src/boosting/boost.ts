// From the rows and the options to a boosted model: sets up the loss, the bins and the grower for the rounds.
import { type FitOptions, type Random, type Schema, seededRandom } from "@ml/core";
import {
  countOf,
  divideSamples,
  lossWeights,
  requireMemory,
  type Samples,
  sum,
  withArena,
} from "@ml/core/authoring";
import { binRows, type GrowthSettings, growingMemory, HistogramGrower, planBins } from "@ml/tree";
import { type SizedOptions, sizeOptions } from "./defaults.js";
import { EarlyStopping } from "./earlyStopping.js";
import type { Loss } from "./losses.js";
import type { Boosted } from "./model.js";
import { directionsOf, type GradientBoostingOptions } from "./options.js";
import { type RoundPlan, type Rounds, runRounds } from "./rounds.js";
import { Scores, type WeightedTargets } from "./scores.js";

export interface BoostingProblem extends Samples {
  readonly schema: Schema;
  readonly isClassification: boolean;
  readonly classFactors?: Float64Array;
  makeLoss(targets: Float64Array, weights: Float64Array | undefined): Loss;
}

/** A node in the builder, in the finished model and in the predictor. */
const BYTES_PER_NODE = 100;

/** Refuses a fit that would not have room for its rows and for trees of even one split. */
export function requireBoostingMemory(
  options: GradientBoostingOptions,
  schema: Schema,
  rowCount: number,
  outputCount: number,
): void {
  const { maxDepth, minSamplesLeaf } = sizeOptions(options, rowCount, schema.columns.length);
  const maxLeaves = Math.min(2 ** maxDepth, options.maxLeafNodes ?? Infinity, rowCount / minSamplesLeaf);
  const growing = growingMemory(schema, rowCount, Math.ceil(maxLeaves));
  const scoresAndTargets = 8 * rowCount * (outputCount + 3);
  const trees = options.earlyStopping === true ? 0 : 3 * BYTES_PER_NODE * options.nEstimators * outputCount;
  requireMemory(
    growing + scoresAndTargets + trees,
    () =>
      `Boosting ${countOf(options.nEstimators, "round")} on ${countOf(rowCount, "row")} × ${countOf(schema.columns.length, "column")}`,
  );
}

function growthSettings(
  options: GradientBoostingOptions,
  sized: SizedOptions,
  loss: Loss,
  directions: number[],
  totalWeight: number,
): GrowthSettings {
  return {
    maxDepth: sized.maxDepth,
    maxLeafNodes: options.maxLeafNodes ?? Infinity,
    minSamplesLeaf: sized.minSamplesLeaf,
    minHessian: options.minChildWeight,
    minGain:
      (options.minImpurityDecrease * options.subsample * totalWeight) / loss.gradientUnit / loss.gradientUnit,
    l1: options.l1Regularization / loss.gradientUnit,
    l2: options.l2Regularization,
    maxValue: loss.maxStep,
    subsample: options.subsample,
    maxFeatures: sized.maxFeatures,
    directions,
    levelSmoothing: 10,
    learningRate: sized.learningRate,
    refitsLeaves: loss.leafValue !== undefined,
    outputCount: loss.baselines.length,
  };
}

function explainNoSplit(
  options: GradientBoostingOptions,
  { minSamplesLeaf }: SizedOptions,
  rowCount: number,
): string {
  const limits = [
    minSamplesLeaf > 1 && `minSamplesLeaf (${minSamplesLeaf}, with ${countOf(rowCount, "row")})`,
    ...(["minImpurityDecrease", "l1Regularization"] as const).map(
      (name) => options[name] > 0 && `${name} (${options[name]})`,
    ),
    options.minChildWeight > 0.001 && `minChildWeight (${options.minChildWeight})`,
    options.monotonicCst && "monotonicCst",
  ].filter(Boolean);
  const orLimits = limits.length > 0 ? `, or else ${limits.join(" or ")} allows none` : "";
  return `No split was possible, so the model predicts a constant. No column alone tells the targets apart${orLimits}.`;
}

interface Growth {
  readonly bins: ReturnType<typeof planBins>;
  readonly settings: GrowthSettings;
  readonly random: Random;
}

/** Bins the rows, and grows the trees. */
function growTrees(
  samples: readonly Samples["training"][],
  sets: readonly WeightedTargets[],
  { bins, settings, random, ...plan }: RoundPlan & Growth,
  watcher: FitOptions,
): Rounds {
  return withArena((arena) => {
    const sources = samples.map(({ rows }) => rows);
    const data = binRows(arena, plan.schema, bins, sources);
    const weighting = { count: sources[0].rowCount, weights: sets[0].weights, repeats: samples[0].weights };
    const grower = new HistogramGrower(arena, data, weighting, settings, random);
    return runRounds(grower, new Scores(arena, plan.loss, sets, grower.gradients), plan, watcher);
  });
}

export function boost(
  problem: BoostingProblem,
  options: GradientBoostingOptions,
  fitOptions: FitOptions,
): Boosted {
  const { schema, isClassification, classFactors } = problem;
  const { nEstimators, maxBins, nIterNoChange, tol } = options;
  const width = schema.columns.length;
  const directions = directionsOf(options, schema);
  const random = seededRandom(options.seed);
  const { training, validation } = divideSamples(problem, options, {
    width,
    stratify: isClassification,
    random,
  });
  const samples = validation ? [training, validation] : [training];
  const sets = samples.map((set) => ({ targets: set.targets, weights: lossWeights(set, classFactors) }));
  const loss = problem.makeLoss(sets[0].targets, sets[0].weights);
  const { rowCount } = training.rows;
  const sized = sizeOptions(options, Math.max(rowCount, training.weights ? sum(training.weights) : 0), width);
  const totalWeight = sets[0].weights ? sum(sets[0].weights) : rowCount;

  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  const plan = {
    ...{ schema, loss, random, nEstimators, learningRate: sized.learningRate },
    bins: planBins({ schema, ...training, areClasses: isClassification, maxBins, random, warn }),
    settings: growthSettings(options, sized, loss, directions, totalWeight),
    stopping: validation && options.earlyStopping ? new EarlyStopping(nIterNoChange, tol) : undefined,
  };
  const { gains, ...rounds } = growTrees(samples, sets, plan, fitOptions);
  const totalGain = sum(gains);
  if (totalGain === 0) warn(explainNoSplit(options, sized, rowCount));
  return {
    ...{ schema, baselines: loss.baselines, ...rounds },
    featureImportances: Array.from(gains, (gain) => gain / (totalGain || 1)),
    warnings: [...warnings, ...(validation?.warnings?.() ?? [])],
  };
}
