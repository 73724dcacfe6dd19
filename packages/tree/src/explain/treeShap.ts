// Path-dependent TreeSHAP (Lundberg, Erion and Lee 2018), in time nodes × distinct columns on a path.
//
// On the way to a leaf, let z be the product of the shares of weight at the splits on one column, and o be
// 1 if the row takes all those branches, or else 0. Writing the Shapley weights as Beta integrals, a leaf
// of value v gives that column
//
//   v ∫ P(t) (o - z) / f(t) dt  over (0, 1),  where f(t) = z + t (o - z), and P is the product of all columns' f.
//
// The integrand is a polynomial, so quadrature is exact. P is built on the way down. On the way up, each
// branch is credited with its change in (o - z) / f, times the sum of v P below it, and these telescope.
import type { Schema } from "@ml/core";
import { countOf, requireMemory } from "@ml/core/authoring";
import { endOfTree, LEAF, type Trees } from "../format/trees.js";
import { gaussLegendre } from "./quadrature.js";
import { goesRight } from "./routing.js";

/** How a row stands to a branch: it takes it, turns the other way, or left at an earlier split on the column. */
const TAKES = 0;
const TURNS_AWAY = 1;
const LEFT_EARLIER = 2;
const STANDINGS = 3;

const NONE = -1;

/**
 * A tree renumbered level by level, so that sums run in one order however it is stored. The children of
 * split `s` are at the places 2s + 1 and 2s + 2.
 */
function layOut(trees: Trees, tree: number) {
  const nodes = new Int32Array(endOfTree(trees, tree) - trees.roots[tree]);
  const splitPlaces = new Int32Array((nodes.length - 1) / 2);
  /** For each split, the place below the nearest earlier split on its column. */
  const earlier = new Int32Array(splitPlaces.length);
  const columnsOnPath = new Int32Array(nodes.length);
  const parentOf = (place: number) => splitPlaces[(place - 1) >>> 1];
  let mostColumns = 0;
  nodes[0] = trees.roots[tree];
  for (let place = 0, split = 0; place < nodes.length; place++) {
    const column = trees.column[nodes[place]];
    if (column === LEAF) continue;
    let above = place;
    while (above > 0 && trees.column[nodes[parentOf(above)]] !== column) above = parentOf(above);
    earlier[split] = above > 0 ? above : NONE;
    splitPlaces[split] = place;
    const columnCount = columnsOnPath[place] + Number(above === 0);
    mostColumns = Math.max(mostColumns, columnCount);
    for (let side = 0; side < 2; side++) {
      nodes[2 * split + 1 + side] = trees.left[nodes[place]] + side;
      columnsOnPath[2 * split + 1 + side] = columnCount;
    }
    split++;
  }
  return { nodes, splitPlaces, earlier, pointCount: Math.ceil(mostColumns / 2) };
}

type Layout = ReturnType<typeof layOut>;

/** Each place's share of its parent's weight. */
function branchShares(trees: Trees, { nodes, splitPlaces }: Layout): Float64Array {
  const sizes = new Float64Array(nodes.length).map((_, place) => trees.size[nodes[place]]);
  const shares = new Float64Array(nodes.length);
  for (let split = splitPlaces.length - 1; split >= 0; split--) {
    const left = 2 * split + 1;
    const total = sizes[left] + sizes[left + 1];
    sizes[splitPlaces[split]] = total;
    shares[left] = total > 0 ? sizes[left] / total : 0.5;
    shares[left + 1] = total > 0 ? sizes[left + 1] / total : 0.5;
  }
  return shares;
}

/** By place, standing and point: what the branch multiplies P by, and its weighted change in (o - z) / f. */
function tabulateBranches({ nodes, earlier, pointCount }: Layout, shares: Float64Array) {
  const { points, weights } = gaussLegendre(pointCount);
  const factors = new Float64Array(nodes.length * STANDINGS * pointCount);
  const credits = new Float64Array(factors.length);
  const columnShares = new Float64Array(nodes.length);
  for (let place = 1; place < nodes.length; place++) {
    const above = earlier[(place - 1) >>> 1];
    const before = above === NONE ? 1 : columnShares[above];
    const after = before * shares[place];
    columnShares[place] = after;
    for (let point = 0; point < pointCount; point++) {
      const t = points[point];
      const fBefore = before + t * (1 - before);
      const fAfter = after + t * (1 - after);
      const creditBefore = (1 - before) / fBefore;
      const entry = place * STANDINGS * pointCount + point;
      factors[entry + TAKES * pointCount] = fAfter / fBefore;
      credits[entry + TAKES * pointCount] = weights[point] * ((1 - after) / fAfter - creditBefore);
      factors[entry + TURNS_AWAY * pointCount] = (after * (1 - t)) / fBefore;
      credits[entry + TURNS_AWAY * pointCount] = weights[point] * (-1 / (1 - t) - creditBefore);
      factors[entry + LEFT_EARLIER * pointCount] = shares[place];
    }
  }
  return { factors, credits };
}

/** One tree, ready to explain rows: `descend` with a row, then `ascend` for each output. */
export class TreeShap {
  readonly #trees: Trees;
  readonly #schema: Schema;
  readonly #layout: Layout;
  readonly #shares: Float64Array;
  readonly #factors: Float64Array;
  readonly #credits: Float64Array;
  readonly #standings: Uint8Array;
  /** By place and point: P. On the way up, a split's entries become the sum of v P below it. */
  readonly #products: Float64Array;

  constructor(trees: Trees, schema: Schema, tree: number) {
    this.#trees = trees;
    this.#schema = schema;
    this.#layout = layOut(trees, tree);
    const { nodes, pointCount } = this.#layout;
    requireMemory(
      8 * (2 * STANDINGS + 1) * nodes.length * pointCount,
      () => `Explaining a tree of ${countOf(nodes.length, "node")}`,
    );
    this.#shares = branchShares(trees, this.#layout);
    const { factors, credits } = tabulateBranches(this.#layout, this.#shares);
    this.#factors = factors;
    this.#credits = credits;
    this.#standings = new Uint8Array(nodes.length);
    this.#products = new Float64Array(nodes.length * pointCount);
  }

  /**
   * An output's mean, and its `scales` for `ascend`: 1 at a split, and at a leaf its value less the mean.
   * Centring changes no contribution, and keeps a large offset from swamping them.
   */
  output(leafValue: (node: number) => number): { mean: number; scales: Float64Array } {
    const { nodes, splitPlaces } = this.#layout;
    const values = new Float64Array(nodes.length);
    for (let place = 0; place < nodes.length; place++) {
      if (this.#trees.column[nodes[place]] === LEAF) values[place] = leafValue(nodes[place]);
    }
    for (let split = splitPlaces.length - 1; split >= 0; split--) {
      const left = 2 * split + 1;
      values[splitPlaces[split]] = values[left] + this.#shares[left + 1] * (values[left + 1] - values[left]);
    }
    const mean = values[0];
    const scales = values.map((value) => value - mean);
    for (const place of splitPlaces) scales[place] = 1;
    return { mean, scales };
  }

  /** Takes the row that begins at `cells[start]`. */
  descend(cells: Float64Array, start: number): void {
    const { nodes, splitPlaces, earlier, pointCount } = this.#layout;
    const trees = this.#trees;
    const factors = this.#factors;
    const standings = this.#standings;
    const products = this.#products;
    for (let point = 0; point < pointCount; point++) products[point] = 1;
    for (let split = 0; split < splitPlaces.length; split++) {
      const place = splitPlaces[split];
      const node = nodes[place];
      const left = 2 * split + 1;
      if (earlier[split] === NONE || standings[earlier[split]] === TAKES) {
        const side = Number(goesRight(trees, this.#schema, node, cells[start + trees.column[node]]));
        standings[left + side] = TAKES;
        standings[left + 1 - side] = TURNS_AWAY;
      } else {
        standings[left] = LEFT_EARLIER;
        standings[left + 1] = LEFT_EARLIER;
      }
      const leftEntry = (left * STANDINGS + standings[left]) * pointCount;
      const rightEntry = ((left + 1) * STANDINGS + standings[left + 1]) * pointCount;
      const own = place * pointCount;
      const below = left * pointCount;
      for (let point = 0; point < pointCount; point++) {
        const product = products[own + point];
        products[below + point] = product * factors[leftEntry + point];
        products[below + pointCount + point] = product * factors[rightEntry + point];
      }
    }
  }

  /** Adds the row's contributions to one output, from `contributions[start]` on. */
  ascend(scales: Float64Array, contributions: Float64Array, start: number): void {
    const { nodes, splitPlaces, pointCount } = this.#layout;
    const { column } = this.#trees;
    const credits = this.#credits;
    const standings = this.#standings;
    const products = this.#products;
    for (let split = splitPlaces.length - 1; split >= 0; split--) {
      const place = splitPlaces[split];
      const left = 2 * split + 1;
      const leftEntry = (left * STANDINGS + standings[left]) * pointCount;
      const rightEntry = ((left + 1) * STANDINGS + standings[left + 1]) * pointCount;
      const own = place * pointCount;
      const below = left * pointCount;
      const leftScale = scales[left];
      const rightScale = scales[left + 1];
      let credit = 0;
      for (let point = 0; point < pointCount; point++) {
        const leftSum = leftScale * products[below + point];
        const rightSum = rightScale * products[below + pointCount + point];
        products[own + point] = leftSum + rightSum;
        credit += leftSum * credits[leftEntry + point] + rightSum * credits[rightEntry + point];
      }
      contributions[start + column[nodes[place]]] += credit;
    }
  }
}
