import type { Random } from "@ml/core";
import type { Arena, Span } from "@ml/core/authoring";
import type { BinnedRows } from "../binning/binnedRows.js";
import type { TreesBuilder } from "../format/treesBuilder.js";
import { Tree } from "../generated/grow.js";
import { MIN_LEVEL_ROWS } from "../rareLevels.js";
import { type FoundSplit, type GrownNode, passLimitsDown, ruleOf } from "./grownNode.js";
import { NodeRows } from "./nodeRows.js";
import { NodeSearch } from "./nodeSearch.js";
import type { GrowthSettings, TrainingWeights } from "./settings.js";
import { SumUnits } from "./sumUnits.js";

const MIN_ROWS_PER_SHARD = 2048;

/** Keeps a list in ascending order of gain. Of equal gains, the earlier node comes later, and is split first. */
function insertByGain(nodes: GrownNode[], node: GrownNode): void {
  const gainOf = ({ split }: GrownNode) => (split as FoundSplit).gain;
  let low = 0;
  for (let high = nodes.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (gainOf(nodes[middle]) < gainOf(node)) low = middle + 1;
    else high = middle;
  }
  nodes.splice(low, 0, node);
}

/** Grows regression trees on the gradients and hessians of a loss, over binned rows. */
export class HistogramGrower {
  /** Write a gradient and a hessian for each training row here before `grow`, which overwrites them. */
  readonly gradients: Span<Float64Array>;
  readonly #units: SumUnits;
  readonly #search: NodeSearch;
  readonly #rows: NodeRows;
  #leafRows: Int32Array | undefined;
  /** The latest tree. */
  #nodes: GrownNode[] = [];

  constructor(
    arena: Arena,
    private readonly data: BinnedRows,
    private readonly training: TrainingWeights,
    private readonly settings: GrowthSettings,
    private readonly random: Random,
  ) {
    const { features, plan } = data;
    const { maxDepth, maxLeafNodes, minSamplesLeaf, maxFeatures } = settings;
    for (const [index, binned] of plan.entries()) {
      const feature = features.at(index);
      feature.direction = settings.directions[binned.column];
      feature.minLevelCount =
        "levelBins" in binned && binned.trustsRareLevels ? 1 : Math.min(minSamplesLeaf, MIN_LEVEL_ROWS);
    }
    // Kernels that write two rows at a time may pass the last by one.
    this.gradients = arena.allocate(Float64Array, 2 * (data.rowCount + 1));
    const { l1, l2, minGain, minHessian, subsample, levelSmoothing } = settings;
    const tree = arena.struct(Tree, {
      ...{ features, l1, l2, minGain, minHessian, subsample, levelSmoothing },
      gradients: this.gradients,
      shardCount: Math.max(1, Math.min(arena.threadCount, Math.floor(data.rowCount / MIN_ROWS_PER_SHARD))),
      minCount: minSamplesLeaf,
    });
    this.#units = new SumUnits(arena, tree, training);
    const { totalCount } = this.#units;
    const maxLeaves = Math.min(
      2 ** maxDepth,
      maxLeafNodes,
      training.count,
      Math.ceil(totalCount / minSamplesLeaf),
    );
    this.#search = new NodeSearch(arena, tree, data, random, { maxLeaves, maxFeatures });
    this.#rows = new NodeRows(arena, tree, data, { maxLeaves, batchSize: this.#search.batchSize });
  }

  /** Grows a tree, which replaces the last. */
  grow(): void {
    const { maxDepth, maxLeafNodes, minSamplesLeaf } = this.settings;
    const search = this.#search;
    this.#nodes = [];
    this.#units.choose();
    this.#rows.start(this.random.integer(2 ** 32));
    const root = this.#addNode(0, Number.NaN, this.training.count);
    search.queue(root);

    // Without a limit on leaves the order of splits does not matter, so they are made in batches.
    const bestFirst = maxLeafNodes < 2 ** maxDepth;
    const waiting = search.run();
    let leafCount = 1;
    while (waiting.length > 0 && leafCount < maxLeafNodes) {
      const batch = waiting.splice(bestFirst ? -1 : -search.batchSize);
      leafCount += batch.length;
      for (const parent of batch) {
        const [left, right] = this.#addChildren(parent);
        const mayGrow = left.depth < maxDepth && Math.max(left.count, right.count) >= 2 * minSamplesLeaf;
        if (mayGrow && leafCount < maxLeafNodes) search.queueChildren(parent, left, right);
        else search.release(parent);
      }
      this.#rows.divide(batch);
      for (const node of search.run()) {
        if (bestFirst) insertByGain(waiting, node);
        else waiting.push(node);
      }
    }
    for (const node of waiting) search.release(node);
  }

  /** Replaces each leaf's value by one worked out from its rows, as far as the monotone constraints allow. */
  refitLeaves(valueOfRows: (rows: Int32Array) => number): void {
    const nodes = this.#nodes;
    this.#leafRows ??= new Int32Array(this.training.count);
    for (const node of nodes.toReversed()) {
      if (node.left === undefined) {
        node.value = valueOfRows(this.#rows.rowsOf(node, this.#leafRows));
      } else {
        const [left, right] = [nodes[node.left], nodes[node.left + 1]];
        node.value = (left.count * left.value + right.count * right.value) / node.count;
      }
    }
    for (const node of nodes) {
      node.value = Math.min(node.highest, Math.max(node.lowest, node.value));
      if (node.left !== undefined)
        passLimitsDown(node, nodes[node.left], nodes[node.left + 1], this.#directionOf(node));
    }
  }

  /** Adds `factor` times the tree's output to the score of every binned row. */
  addTo(scores: Span<Float64Array>, factor: number): void {
    this.#rows.addValues(this.#nodes, factor, scores);
  }

  /** Appends the tree to `builder`, with its values times `factor`, and adds each split's gain to its column's. */
  record(builder: TreesBuilder, factor: number, gains: Float64Array): void {
    const places = new Int32Array(this.#nodes.length);
    places[0] = builder.addTree();
    for (const { id, value, count, split, left } of this.#nodes) {
      builder.setNode(places[id], factor * value, count);
      if (left === undefined || !split) continue;
      const binned = this.data.plan[split.feature];
      places[left] = builder.split(places[id], ruleOf(split, binned));
      places[left + 1] = places[left] + 1;
      gains[binned.column] += split.gain;
    }
  }

  #directionOf({ split }: GrownNode): number {
    return this.settings.directions[this.data.plan[(split as FoundSplit).feature].column];
  }

  #addNode(depth: number, value: number, count: number): GrownNode {
    const id = this.#nodes.length;
    const { maxValue } = this.settings;
    const node = {
      id,
      depth,
      value,
      count,
      lowest: -maxValue,
      highest: maxValue,
      histogram: undefined,
      split: undefined,
      left: undefined,
    };
    this.#nodes.push(node);
    return node;
  }

  #addChildren(parent: GrownNode): [GrownNode, GrownNode] {
    const split = parent.split as FoundSplit;
    const left = this.#addNode(parent.depth + 1, split.leftValue, split.leftCount);
    const right = this.#addNode(parent.depth + 1, split.rightValue, split.rightCount);
    parent.left = left.id;
    passLimitsDown(parent, left, right, this.#directionOf(parent));
    return [left, right];
  }
}
