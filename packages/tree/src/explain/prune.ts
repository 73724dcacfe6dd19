import { sum } from "@ml/core/authoring";
import type { FittedTree } from "../cart/fittedTree.js";
import type { DecisionTree } from "../cart/model.js";
import type { PruningOptions } from "../cart/options.js";
import { type ClassShares, codeSetLength, LEAF, type Trees } from "../format/trees.js";
import { complexitiesOf, exceeds, gainAt, type PruningMeasure, risksOf } from "./complexity.js";
import { NodeOutputs } from "./nodeOutputs.js";
import { roundedText } from "./text.js";

/** Collects the leaves' mixtures, after the pure ones. */
function mixtureList(classCount: number) {
  const classes = Array.from({ length: classCount }, (_, code) => code);
  const values = classes.map(() => 1);
  const starts = [...classes, classCount];
  return {
    /** Gives the mixture's number. */
    add(shares: Float64Array): number {
      const present = [...shares.keys()].filter((code) => shares[code] > 0);
      if (present.length === 1) return present[0];
      for (const code of present) {
        classes.push(code);
        values.push(shares[code]);
      }
      return starts.push(classes.length) - 2;
    },
    finish: (): ClassShares => ({
      classCount,
      starts: Int32Array.from(starts),
      classes: Int32Array.from(classes),
      values: Float64Array.from(values),
    }),
  };
}

/** The top of a tree, down to the first nodes that `staysSplit` refuses, level by level. */
function cutBack(tree: FittedTree, staysSplit: (node: number) => boolean): FittedTree {
  const old = tree.trees;
  const kept = [0];
  for (const node of kept) if (staysSplit(node)) kept.push(old.left[node], old.left[node] + 1);
  const take = (items: Float64Array) => Float64Array.from(kept, (node) => items[node]);

  const outputs = new NodeOutputs(old);
  const mixtures = old.shares && mixtureList(old.shares.classCount);
  const column = new Int32Array(kept.length).fill(LEAF);
  const left = new Int32Array(kept.length);
  const missingGoesRight = new Uint8Array(kept.length);
  const [threshold, value] = [0, 0].map(() => new Float64Array(kept.length));
  const codeSets: number[] = [];
  let nextChild = 1;
  for (const [place, node] of kept.entries()) {
    if (!staysSplit(node)) {
      value[place] = mixtures ? mixtures.add(outputs.at(node)) : outputs.at(node)[0];
      continue;
    }
    column[place] = old.column[node];
    missingGoesRight[place] = old.missingGoesRight[node];
    left[place] = nextChild;
    nextChild += 2;
    const info = tree.schema.columns[column[place]];
    threshold[place] = info.type === "category" ? codeSets.length : old.threshold[node];
    if (info.type !== "category") continue;
    for (let word = 0; word < codeSetLength(info); word++)
      codeSets.push(old.codeSets[old.threshold[node] + word]);
  }
  const trees: Trees = {
    roots: Int32Array.of(0),
    column,
    left,
    threshold,
    missingGoesRight,
    value,
    size: take(old.size),
    codeSets: Uint32Array.from(codeSets),
    ...(mixtures && { shares: mixtures.finish() }),
  };
  return { ...tree, trees, count: take(tree.count), impurity: take(tree.impurity) };
}

/** Each column's share of the fall in impurity. */
function importancesOf(tree: FittedTree): number[] {
  const { trees, schema } = tree;
  const risks = risksOf(tree, "ccpAlpha");
  const gains = new Float64Array(schema.columns.length);
  for (const [node, column] of trees.column.entries()) {
    if (column !== LEAF) gains[column] += gainAt(trees, risks, node);
  }
  const total = sum(gains) || 1;
  return Array.from(gains, (gain) => gain / total);
}

function pruneAt(tree: DecisionTree, measure: PruningMeasure, price: number): DecisionTree {
  if (tree.trees.column[0] === LEAF) return tree;
  const { complexities } = complexitiesOf(tree, measure);
  const pruned = cutBack(tree, (node) => exceeds(complexities[node], price));
  const warnings = [...tree.warnings];
  if (pruned.trees.column[0] === LEAF) {
    warnings.push(
      `Every split was pruned, so the model predicts a constant: ${measure} is ${price}, and the first split is worth ${roundedText(complexities[0])}.`,
    );
  }
  return { ...pruned, importances: importancesOf(pruned), warnings };
}

/** Prunes by `ccpAlpha`, and then by `cp`. */
export function prune(tree: DecisionTree, { ccpAlpha, cp }: PruningOptions): DecisionTree {
  const pruned = ccpAlpha > 0 ? pruneAt(tree, "ccpAlpha", ccpAlpha) : tree;
  return cp === null ? pruned : pruneAt(pruned, "cp", cp);
}
