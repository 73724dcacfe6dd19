// Gradient boosting: each round fits a tree to the derivatives of the loss, and adds a small multiple of it.

import type { FitOptions, Schema } from "@ml/core";
import { reportProgress } from "@ml/core/authoring";
import { type HistogramGrower, type Trees, TreesBuilder } from "@ml/tree";
import type { EarlyStopping } from "./earlyStopping.js";
import type { Loss } from "./losses.js";
import type { Scores } from "./scores.js";

export interface RoundPlan {
  readonly schema: Schema;
  readonly loss: Loss;
  readonly nEstimators: number;
  readonly learningRate: number;
  readonly stopping: EarlyStopping | undefined;
}

export interface Rounds {
  /** After early stopping, those up to the best round, and each column's gain in them. */
  readonly trees: Trees;
  readonly gains: Float64Array;
  readonly trainingLoss: number[];
  readonly validationLoss: number[];
}

/** Grows one tree for each output, as many at a time as the grower takes, and shows each lane to `record`. */
function growRound(grower: HistogramGrower, scores: Scores, record: (lane: number) => void): void {
  for (let first = 0; first < scores.byOutput.length; first += grower.laneCount) {
    const outputs = scores.byOutput.slice(first, first + grower.laneCount);
    scores.differentiate(first, outputs.length);
    grower.grow(outputs, scores.refitLeaf);
    for (let lane = 0; lane < outputs.length; lane++) record(lane);
  }
}

export function runRounds(
  grower: HistogramGrower,
  scores: Scores,
  { schema, loss, nEstimators, learningRate, stopping }: RoundPlan,
  watcher: FitOptions,
): Rounds {
  const builder = new TreesBuilder(schema);
  const history = { trainingLoss: [] as number[], validationLoss: [] as number[] };
  const gains = new Float64Array(schema.columns.length);
  let keptGains = gains;
  scores.evaluate();

  for (let round = 1; round <= nEstimators; round++) {
    growRound(grower, scores, (lane) => grower.record(lane, builder, learningRate * loss.scoreUnit, gains));
    const [trainingLoss, validationLoss] = scores.evaluate();
    history.trainingLoss.push(trainingLoss);
    if (validationLoss !== undefined) history.validationLoss.push(validationLoss);
    reportProgress(watcher, { completed: round, total: nEstimators, loss: trainingLoss, validationLoss });
    const stop = stopping?.shouldStop(round, validationLoss);
    if (stopping?.bestRound === round) keptGains = gains.slice();
    if (stop) break;
  }
  const trees = builder.finish(stopping && stopping.bestRound * loss.baselines.length);
  return { ...history, trees, gains: keptGains };
}
