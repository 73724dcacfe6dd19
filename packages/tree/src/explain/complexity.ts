// Cost-complexity pruning (Breiman, Friedman, Olshen and Stone 1984) charges a price for each split.
// A split's complexity is the least price at which it is pruned.
import type { FittedTree } from "../cart/fittedTree.js";
import { LEAF, type Trees } from "../format/trees.js";
import { NodeOutputs } from "./nodeOutputs.js";

/** scikit-learn's measure, or rpart's. */
export type PruningMeasure = "ccpAlpha" | "cp";

export interface Complexities {
  /** Each node's risk as a leaf, in the measure's units. */
  readonly risks: Float64Array;
  /** For each split, never more than its parent's. */
  readonly complexities: Float64Array;
}

/** Whether `a` is above `b` by more than rounding, so that splits that tie are pruned together. */
export const exceeds = (a: number, b: number): boolean => a > b * (1 + 1e-10);

/** The fall in risk at a split, or 0 if that is only rounding. */
export function gainAt({ left }: Trees, risks: Float64Array, node: number): number {
  const below = risks[left[node]] + risks[left[node] + 1];
  return risks[node] > below * (1 + 1e-13) ? risks[node] - below : 0;
}

const EMPTY = -1;

/** Skew heaps of nodes, with the greatest key on top. A heap is known by its top. */
class Heaps {
  readonly #first: Int32Array;
  readonly #second: Int32Array;

  constructor(readonly keys: Float64Array) {
    this.#first = new Int32Array(keys.length).fill(EMPTY);
    this.#second = this.#first.slice();
  }

  merge(one: number, other: number): number {
    if (one === EMPTY || other === EMPTY) return Math.max(one, other);
    const top = this.keys[one] >= this.keys[other] ? one : other;
    for (let node = top, rest = one + other - top; rest !== EMPTY; node = this.#first[node]) {
      let next = this.#second[node];
      if (next === EMPTY || this.keys[rest] > this.keys[next]) [next, rest] = [rest, next];
      this.#second[node] = this.#first[node];
      this.#first[node] = next;
    }
    return top;
  }

  withoutTop(top: number): number {
    return this.merge(this.#first[top], this.#second[top]);
  }
}

/**
 * Weakest-link pruning in time n log n. A split falls together with those below it that would outlast
 * it, at their mean gain, so it absorbs the strongest groups below until none is stronger than itself.
 */
function weakestLinks(trees: Trees, risks: Float64Array): Float64Array {
  const [complexities, gains, splits] = [0, 0, 0].map(() => new Float64Array(risks.length));
  const heaps = new Heaps(complexities);
  const groupsBelow = new Int32Array(risks.length).fill(EMPTY);
  for (let node = risks.length - 1; node >= 0; node--) {
    if (trees.column[node] === LEAF) continue;
    gains[node] = gainAt(trees, risks, node);
    splits[node] = 1;
    let top = heaps.merge(groupsBelow[trees.left[node]], groupsBelow[trees.left[node] + 1]);
    for (; top !== EMPTY && complexities[top] > gains[node] / splits[node]; top = heaps.withoutTop(top)) {
      gains[node] += gains[top];
      splits[node] += splits[top];
    }
    // A ccpAlpha of 0 prunes nothing, not even a split that gains nothing.
    complexities[node] = Math.max(gains[node] / splits[node], Number.MIN_VALUE);
    groupsBelow[node] = heaps.merge(top, node);
  }
  return complexities;
}

/**
 * rpart's rule: a split takes each child's group whole or not at all, and never looks again at what
 * the child left out. Its table therefore differs in places from the weakest-link sequence.
 */
function rpartLinks(trees: Trees, risks: Float64Array): Float64Array {
  const [complexities, gains, splits] = [0, 0, 0].map(() => new Float64Array(risks.length));
  for (let node = risks.length - 1; node >= 0; node--) {
    if (trees.column[node] === LEAF) continue;
    const left = trees.left[node];
    const group = exceeds(complexities[left + 1], complexities[left]) ? [left + 1, left] : [left, left + 1];
    do {
      gains[node] = group.reduce((total, child) => total + gains[child], gainAt(trees, risks, node));
      splits[node] = gains[node] > 0 ? group.reduce((total, child) => total + splits[child], 1) : 0;
      complexities[node] = gains[node] / Math.max(1, splits[node]);
    } while (group.length > 0 && exceeds(complexities[node], complexities[group.pop() as number]));
  }
  return complexities;
}

export function risksOf({ trees, impurity, classes }: FittedTree, measure: PruningMeasure): Float64Array {
  if (trees.column[0] !== LEAF && !classes && !(impurity[0] > 0 && impurity[0] < Infinity)) {
    throw new RangeError(
      "Pruning needs the variance of y, which is too large or too small for a double. Rescale y.",
    );
  }
  let losses = impurity;
  if (measure === "cp" && classes) {
    const outputs = new NodeOutputs(trees);
    losses = impurity.map((_, node) => {
      const likeliest = outputs.likeliest(node);
      return outputs.at(node).reduce((total, share, code) => (code === likeliest ? total : total + share), 0);
    });
  }
  const unit = (measure === "cp" && losses[0]) || 1;
  return losses.map((loss, node) => (trees.size[node] / trees.size[0]) * (loss / unit));
}

export function complexitiesOf(tree: FittedTree, measure: PruningMeasure): Complexities {
  const { column, left } = tree.trees;
  const risks = risksOf(tree, measure);
  const complexities = (measure === "cp" ? rpartLinks : weakestLinks)(tree.trees, risks);
  for (let node = 0; node < column.length; node++) {
    if (column[node] === LEAF) continue;
    for (const child of [left[node], left[node] + 1]) {
      complexities[child] = Math.min(complexities[child], complexities[node]);
    }
  }
  return { risks, complexities };
}
