import type { Random } from "@ml/core";
import type { Arena, Span } from "@ml/core/authoring";
import type { BinnedRows } from "../binning/binnedRows.js";
import type { TreesBuilder } from "../format/treesBuilder.js";
import { AloneJob, growAlone, Tree } from "../generated/grow.js";
import { Lanes } from "./lanes.js";
import { affordableHistograms, affordableLanes } from "./memory.js";
import { type Rules, uploadRules } from "./rules.js";
import type { GrowthSettings, TrainingWeights } from "./settings.js";
import { type LeafRefitter, Together } from "./together.js";
import { allocateScratches, allocateWorkspace } from "./workspace.js";

/** With this many cells, threads that share a tree are about half busy. With more they are busier. */
const CELLS_HALF_SHARED = 300_000;

/** How many trees to grow at the same time, each on one thread; or 1, if the threads do better to share each tree. */
function laneCountFor(rules: Rules, outputCount: number, threadCount: number): number {
  const { rowCount, featureCount, maxNodes } = rules;
  // Every thread would need its own histograms.
  if (rules.refitsLeaves || threadCount === 1 || threadCount > affordableHistograms(featureCount)) return 1;
  const batchCount = Math.ceil(outputCount / Math.max(1, affordableLanes(rowCount, maxNodes / 2)));
  const laneCount = Math.ceil(outputCount / batchCount);
  // Trees differ in size, so at the end of a batch the threads wait for about a quarter of one.
  const turnsPerBatch = Math.ceil(laneCount / threadCount) + 0.25;
  const busyAlone = outputCount / (batchCount * turnsPerBatch * threadCount);
  const busyTogether = 1 / (1 + CELLS_HALF_SHARED / (rowCount * featureCount));
  return busyAlone > busyTogether ? laneCount : 1;
}

function allocateAloneJob(arena: Arena, data: BinnedRows, rules: Rules, lanes: Lanes): AloneJob {
  const trees = arena.records(Tree, arena.threadCount);
  const scratches = allocateScratches(arena);
  for (let thread = 0; thread < arena.threadCount; thread++)
    Object.assign(trees.at(thread), rules, allocateWorkspace(arena, data, rules, 1).fields, { scratches });
  return arena.struct(AloneJob, { trees, grown: lanes.trees });
}

/** Grows regression trees on the gradients and hessians of a loss, over binned rows. */
export class HistogramGrower {
  /** The most trees that `grow` takes at once. */
  readonly laneCount: number;
  readonly #lanes: Lanes;
  readonly #method: Together | AloneJob;

  constructor(
    private readonly arena: Arena,
    private readonly data: BinnedRows,
    training: TrainingWeights,
    settings: GrowthSettings,
    private readonly random: Random,
  ) {
    const rules = uploadRules(arena, data, training, settings);
    this.laneCount = laneCountFor(rules, settings.outputCount, arena.threadCount);
    this.#lanes = new Lanes(arena, data.plan, rules, this.laneCount);
    this.#method =
      this.laneCount > 1
        ? allocateAloneJob(arena, data, rules, this.#lanes)
        : new Together(arena, data, rules, this.#lanes);
  }

  /**
   * Write a gradient and a hessian for each training row here before `grow`, which overwrites them.
   * Each lane's begin `gradientStride` rows after those of the lane before.
   */
  get gradients(): { gradients: Span<Float64Array>; gradientStride: number } {
    return { gradients: this.#lanes.gradients, gradientStride: this.#lanes.stride };
  }

  /** Grows a tree in a lane for each of `scores`, and adds its output, times the learning rate, to them. */
  grow(scores: readonly Span<Float64Array>[], refit?: LeafRefitter): void {
    for (const [lane, own] of scores.entries()) {
      const tree = this.#lanes.trees.at(lane);
      tree.scores = own;
      tree.seed = this.random.integer(2 ** 32);
    }
    if (this.#method instanceof Together) {
      this.#method.grow(refit);
    } else {
      const { rowCount, plan, binCount } = this.data;
      const nanoseconds = scores.length * (rowCount * (10 + 2 * plan.length) + 20 * binCount);
      this.arena.run(growAlone, this.#method, { tasks: scores.length, nanoseconds });
    }
  }

  /** Appends a lane's tree to `builder`, with its values times `factor`, and adds each split's gain to its column's. */
  record(lane: number, builder: TreesBuilder, factor: number, gains: Float64Array): void {
    this.#lanes.record(lane, builder, factor, gains);
  }
}
