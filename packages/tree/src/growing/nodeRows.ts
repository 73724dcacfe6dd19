import type { Arena, Records, Span } from "@ml/core/authoring";
import type { BinnedRows } from "../binning/binnedRows.js";
import { MAX_BINS } from "../generated/bin.js";
import { addLeafValues, Division, Leaf, Range, splitRows, startTree, type Tree } from "../generated/grow.js";
import type { FoundSplit, GrownNode } from "./grownNode.js";

/** Keeps track of which rows are in which node. */
export class NodeRows {
  readonly #rows: Span<Int32Array>;
  readonly #ranges: Records<Range>;
  readonly #leaves: Records<Leaf>;
  readonly #divisions: { division: Division; goesRight: Span<Uint8Array> }[];

  constructor(
    private readonly arena: Arena,
    private readonly tree: Tree,
    private readonly data: BinnedRows,
    { maxLeaves, batchSize }: { maxLeaves: number; batchSize: number },
  ) {
    const { rowCount } = data;
    const { shardCount } = tree;
    const divisions = arena.records(Division, batchSize);
    this.#divisions = Array.from({ length: batchSize }, (_, index) => {
      const goesRight = arena.allocate(Uint8Array, MAX_BINS);
      return { division: Object.assign(divisions.at(index), { goesRight }), goesRight };
    });
    this.#rows = arena.allocate(Int32Array, rowCount);
    this.#ranges = arena.records(Range, 2 * maxLeaves * shardCount);
    this.#leaves = arena.records(Leaf, maxLeaves);
    Object.assign(tree, {
      ...{ rowCount, divisions, maxNodes: 2 * maxLeaves },
      rows: this.#rows,
      spareRows: arena.allocate(Int32Array, rowCount),
      ranges: this.#ranges,
      leaves: this.#leaves,
    });
  }

  /** Turns the gradients into integers, and puts every row in the root: in its sample, or as a passenger. */
  start(seed: number): void {
    this.tree.seed = seed;
    this.arena.run(startTree, this.tree, {
      tasks: this.tree.shardCount,
      nanoseconds: 2 * this.data.rowCount,
    });
  }

  /** Moves the rows of split nodes into their children. */
  divide(nodes: readonly GrownNode[]): void {
    let rowCount = 0;
    for (let index = 0; index < nodes.length; index++) {
      const { division, goesRight } = this.#divisions[index];
      const node = nodes[index];
      const split = node.split as FoundSplit;
      division.node = node.id;
      division.left = node.left as number;
      division.feature = split.feature;
      const sides = goesRight.view;
      const missingBin = this.data.plan[split.feature].binCount - 1;
      if (split.goesRight) sides.set(split.goesRight);
      else sides.fill(0, 0, split.bin + 1).fill(1, split.bin + 1);
      sides[missingBin] = Number(split.missingGoesRight);
      rowCount += node.count;
    }
    this.tree.divisionCount = nodes.length;
    this.arena.run(splitRows, this.tree, {
      tasks: nodes.length * this.tree.shardCount,
      nanoseconds: 2 * rowCount,
    });
  }

  /** Copies a node's sampled training rows into `into`, in ascending order, and gives that part of it. */
  rowsOf(node: GrownNode, into: Int32Array): Int32Array {
    const { shardCount, maxNodes } = this.tree;
    let count = 0;
    for (let shard = 0; shard < shardCount; shard++) {
      const { start, end } = this.#ranges.at(shard * maxNodes + node.id);
      into.set(this.#rows.view.subarray(start, end), count);
      count += end - start;
    }
    return into.subarray(0, count);
  }

  /** Adds `factor` times its leaf's value to each row's score. */
  addValues(nodes: readonly GrownNode[], factor: number, scores: Span<Float64Array>): void {
    let leafCount = 0;
    for (const node of nodes) {
      if (node.left !== undefined) continue;
      const leaf = this.#leaves.at(leafCount++);
      leaf.node = node.id;
      leaf.value = factor * node.value;
    }
    this.tree.leafCount = leafCount;
    this.tree.scores = scores;
    this.arena.run(addLeafValues, this.tree, {
      tasks: this.tree.shardCount,
      nanoseconds: this.data.rowCount,
    });
  }
}
