// All the threads grow one tree together: each step is a kernel whose tasks they share.
import { type Arena, ONE_TASK } from "@ml/core/authoring";
import type { BinnedRows } from "../binning/binnedRows.js";
import {
  addToScores,
  beginTree,
  buildShards,
  measureGradients,
  planSplits,
  searchNodes,
  settleValues,
  splitRows,
  startShard,
  Tree,
} from "../generated/grow.js";
import type { Lanes } from "./lanes.js";
import type { Rules } from "./rules.js";
import { allocateScratches, allocateWorkspace } from "./workspace.js";

/** Below this many rows of a node in a shard, adding up the shards' histograms costs more than it saves. */
const ROWS_WORTH_A_HISTOGRAM = 1024;

/** A leaf's value, worked out from its sampled training rows, which are in ascending order. */
export type LeafRefitter = (rows: Int32Array) => number;

export class Together {
  readonly #tree: Tree;
  readonly #room: ReturnType<typeof allocateWorkspace>;
  #leafRows: Int32Array | undefined;

  constructor(
    private readonly arena: Arena,
    private readonly data: BinnedRows,
    rules: Rules,
    private readonly lanes: Lanes,
  ) {
    this.#room = allocateWorkspace(arena, data, rules, arena.threadCount);
    this.#tree = arena.struct(Tree, {
      ...{ ...rules, ...this.#room.fields },
      scratches: allocateScratches(arena),
      grown: lanes.trees.at(0),
    });
  }

  grow(refit: LeafRefitter | undefined): void {
    const { arena } = this;
    const tree = this.#tree;
    const { frontier, shardCount } = this.#room.fields;
    arena.run(measureGradients, tree, { tasks: tree.blockCount, nanoseconds: tree.trainingCount });
    arena.run(beginTree, tree, ONE_TASK);
    arena.run(startShard, tree, { tasks: shardCount, nanoseconds: 2 * tree.rowCount });
    do {
      this.#search();
      arena.run(planSplits, tree, ONE_TASK);
      arena.run(splitRows, tree, {
        tasks: frontier.dividingCount * shardCount,
        nanoseconds: 2 * frontier.dividingRows,
      });
    } while (frontier.dividingCount > 0);
    if (refit) this.#refitLeaves(refit);
    arena.run(addToScores, tree, { tasks: shardCount, nanoseconds: 2 * tree.rowCount });
  }

  #search(): void {
    const { frontier, shardCount, stripeCount, groupCount } = this.#room.fields;
    const { builtCount, builtRows, searchCount } = frontier;
    const building = builtRows * this.data.plan.length;
    const shardsFirst =
      builtCount <= this.#room.maxShardedNodes &&
      builtRows > builtCount * shardCount * ROWS_WORTH_A_HISTOGRAM;
    frontier.shardsAreBuilt = shardsFirst;
    if (shardsFirst) {
      const tasks = builtCount * stripeCount * shardCount;
      this.arena.run(buildShards, this.#tree, { tasks, nanoseconds: building });
    }
    this.arena.run(searchNodes, this.#tree, {
      tasks: builtCount * groupCount,
      nanoseconds: 2 * searchCount * this.data.binCount + (shardsFirst ? 0 : building),
    });
  }

  #refitLeaves(refit: LeafRefitter): void {
    for (const node of this.lanes.nodesOf(0)) {
      if (node.left === 0) node.value = refit(this.#rowsOf(node.id));
    }
    this.arena.run(settleValues, this.#tree, ONE_TASK);
  }

  #rowsOf(node: number): Int32Array {
    const { rows, ranges, shardCount } = this.#room.fields;
    this.#leafRows ??= new Int32Array(this.#tree.trainingCount);
    let count = 0;
    for (let shard = 0; shard < shardCount; shard++) {
      const { start, end } = ranges.at(shard * this.#tree.maxNodes + node);
      this.#leafRows.set(rows.view.subarray(start, end), count);
      count += end - start;
    }
    return this.#leafRows.subarray(0, count);
  }
}
