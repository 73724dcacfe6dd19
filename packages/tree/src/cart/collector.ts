import { countOf, indexes, requireMemory, sum, type TypedArray } from "@ml/core/authoring";
import { LEAF, type Trees } from "../format/trees.js";
import type { TreeOutput } from "./workspace.js";

export interface CollectedTrees {
  readonly trees: Trees;
  /** Each column's share of a tree's gain, averaged over the trees. */
  readonly importances: number[];
  /** For each node, as far as they were asked for. */
  readonly count: Float64Array;
  readonly risk: Float64Array;
  readonly draws: Float64Array;
}

/** A node in the model, and in the predictor. */
const BYTES_PER_NODE = 64;

type Numbers = Exclude<TypedArray, BigInt64Array | BigUint64Array>;

/** An array that is appended to, a tree at a time. */
class Growing<Items extends Numbers> {
  length = 0;
  #items: Items;

  constructor(private readonly type: new (length: number) => Items) {
    this.#items = new type(0);
  }

  /** Gives the appended part. `treesToCome` more of about that size are given room at once. */
  append(source: ArrayLike<number>, treesToCome: number): Items {
    const start = this.length;
    this.length += source.length;
    if (this.length > this.#items.length) {
      const larger = new this.type(
        Math.ceil(this.length + 1.05 * treesToCome * source.length + (treesToCome && start / 4)),
      );
      larger.set(this.#items.subarray(0, start));
      this.#items = larger;
    }
    this.#items.set(source, start);
    return this.#items.subarray(start, this.length) as Items;
  }

  finish(): Items {
    return this.#items.subarray(0, this.length) as Items;
  }
}

/** Joins the trees that the kernel writes, each numbered from 0, into one set of arrays. */
export class TreeCollector {
  readonly #roots: number[] = [];
  readonly #gains: Float64Array;
  readonly #column = new Growing(Int32Array);
  readonly #left = new Growing(Int32Array);
  readonly #missingGoesRight = new Growing(Uint8Array);
  readonly #doubles = {
    threshold: new Growing(Float64Array),
    value: new Growing(Float64Array),
    size: new Growing(Float64Array),
    count: new Growing(Float64Array),
    risk: new Growing(Float64Array),
    draws: new Growing(Float64Array),
  };
  readonly #codeSets = new Growing(Uint32Array);
  readonly #shareStarts = new Growing(Int32Array);
  readonly #shareClasses = new Growing(Int32Array);
  readonly #shareValues = new Growing(Float64Array);

  /** `targetUnit` and `weightUnit` are what 1 stands for in the kernel's targets and weights. */
  constructor(
    /** For each column, whether its splits have sets of levels. */
    private readonly hasSets: readonly boolean[],
    private readonly settings: {
      treeCount: number;
      classCount: number;
      targetUnit: number;
      weightUnit: number;
    },
  ) {
    this.#gains = new Float64Array(hasSets.length);
    this.#shareStarts.append(indexes(settings.classCount + 1), 0);
    this.#shareClasses.append(indexes(settings.classCount), 0);
    this.#shareValues.append(new Float64Array(settings.classCount).fill(1), 0);
  }

  add({ struct, arrays }: TreeOutput): void {
    const { treeCount, classCount, targetUnit, weightUnit } = this.settings;
    const { nodeCount, mixtureCount, codeSetLength } = struct;
    const firstNode = this.#column.length;
    const toCome = treeCount - this.#roots.push(firstNode);
    // How large the trees are is not known until one has been grown.
    if (firstNode === 0) {
      const bytes = treeCount * (nodeCount * BYTES_PER_NODE + 8 * codeSetLength);
      requireMemory(
        bytes,
        () => `A forest of ${countOf(treeCount, "tree")} of about ${countOf(nodeCount, "node")}`,
      );
    }
    const part = (span: { view: Numbers } | undefined, length = nodeCount) =>
      span?.view.subarray(0, length) ?? [];
    const column = this.#column.append(part(arrays.column), toCome);
    const left = this.#left.append(part(arrays.left), toCome);
    this.#missingGoesRight.append(part(arrays.missingGoesRight), toCome);
    const [threshold, value, size, , , draws] = Object.entries(this.#doubles).map(([name, items]) =>
      items.append(part(arrays[name as keyof typeof arrays]), toCome),
    );

    const firstWord = this.#codeSets.length;
    const mixturesBefore = this.#shareStarts.length - 1 - classCount;
    for (let node = 0; node < nodeCount; node++) {
      size[node] *= weightUnit;
      if (column[node] !== LEAF) {
        left[node] += firstNode;
        if (this.hasSets[column[node]]) threshold[node] += firstWord;
      } else if (classCount === 0) value[node] *= targetUnit;
      else if (value[node] >= classCount) value[node] += mixturesBefore;
    }
    for (let node = 0; node < draws.length; node++) draws[node] *= targetUnit;
    this.#codeSets.append(part(arrays.codeSets, codeSetLength), toCome);

    const shareCount = mixtureCount > 0 ? arrays.shareEnds.view[mixtureCount - 1] : 0;
    const ends = this.#shareStarts.append(part(arrays.shareEnds, mixtureCount), toCome);
    for (let mixture = 0; mixture < mixtureCount; mixture++) ends[mixture] += this.#shareClasses.length;
    this.#shareClasses.append(part(arrays.shareClasses, shareCount), toCome);
    this.#shareValues.append(part(arrays.shareValues, shareCount), toCome);

    const totalGain = sum(arrays.gains.view) || 1;
    for (const [place, gain] of arrays.gains.view.entries()) this.#gains[place] += gain / totalGain;
  }

  finish(): CollectedTrees {
    const { classCount } = this.settings;
    const [threshold, value, size, count, risk, draws] = Object.values(this.#doubles).map((items) =>
      items.finish(),
    );
    const shares = {
      classCount,
      starts: this.#shareStarts.finish(),
      classes: this.#shareClasses.finish(),
      values: this.#shareValues.finish(),
    };
    const trees = {
      roots: Int32Array.from(this.#roots),
      column: this.#column.finish(),
      left: this.#left.finish(),
      missingGoesRight: this.#missingGoesRight.finish(),
      codeSets: this.#codeSets.finish(),
      threshold,
      value,
      size,
      ...(classCount > 0 && { shares }),
    };
    const total = sum(this.#gains) || 1;
    return { trees, importances: Array.from(this.#gains, (gain) => gain / total), count, risk, draws };
  }
}
