import { type Arena, type Records, roundUp, type Span, UNCLEARED } from "@ml/core/authoring";
import type { BinnedColumn } from "../binning/binPlan.js";
import type { SplitRule, TreesBuilder } from "../format/treesBuilder.js";
import { BIN_SET_WORDS, GrownTree, Node, Split } from "../generated/grow.js";
import type { Rules } from "./rules.js";

interface Lane {
  readonly nodes: Records<Node>;
  readonly splits: Records<Split>;
  readonly rightBins: Span<Uint32Array>;
}

/** A split on bins as a test on the column's own values. */
function ruleOf({ splits, rightBins }: Lane, node: number, binned: BinnedColumn): SplitRule {
  const { bin, missingGoesRight } = splits.at(node);
  const { column } = binned;
  if ("cuts" in binned) return { column, missingGoesRight, test: binned.cuts[bin] ?? Infinity };
  const words = rightBins.view;
  const goesRight = (bin: number) => ((words[node * BIN_SET_WORDS + (bin >> 5)] >>> bin) & 1) === 1;
  return { column, missingGoesRight, test: (level) => goesRight(binned.levelBins[level]) };
}

/** The gradients and the nodes of the trees that are grown at the same time. */
export class Lanes {
  readonly trees: Records<GrownTree>;
  readonly gradients: Span<Float64Array>;
  /** The rows from one lane's gradients to the next's. */
  readonly stride: number;
  readonly #lanes: Lane[];

  constructor(
    arena: Arena,
    private readonly plan: readonly BinnedColumn[],
    { rowCount, maxNodes }: Rules,
    count: number,
  ) {
    // Kernels that write two rows at a time may pass the last by one.
    this.stride = roundUp(rowCount + 1, 4);
    this.gradients = arena.allocate(Float64Array, 2 * count * this.stride, UNCLEARED);
    this.trees = arena.records(GrownTree, count);
    this.#lanes = Array.from({ length: count }, (_, index) => {
      const lane = {
        nodes: arena.records(Node, maxNodes, UNCLEARED),
        splits: arena.records(Split, maxNodes, UNCLEARED),
        rightBins: arena.allocate(Uint32Array, maxNodes * BIN_SET_WORDS, UNCLEARED),
      };
      Object.assign(this.trees.at(index), lane, { gradients: this.gradients.from(2 * index * this.stride) });
      return lane;
    });
  }

  nodesOf(index: number): Node[] {
    return Array.from({ length: this.trees.at(index).nodeCount }, (_, id) => this.#lanes[index].nodes.at(id));
  }

  /** Copies a lane's tree level by level, so that the order in which it grew does not show. */
  record(index: number, builder: TreesBuilder, factor: number, gains: Float64Array): void {
    const lane = this.#lanes[index];
    const root = builder.addTree();
    const ids = [0];
    for (let place = 0; place < ids.length; place++) {
      const id = ids[place];
      const { value, count, left } = lane.nodes.at(id);
      builder.setNode(root + place, factor * value, count);
      if (left === 0) continue;
      const { feature, gain } = lane.splits.at(id);
      builder.split(root + place, ruleOf(lane, id, this.plan[feature]));
      gains[this.plan[feature].column] += gain;
      ids.push(left, left + 1);
    }
  }
}
