// Trees in a saved model. Only what cannot be worked out again is kept: the leaves' values and sizes,
// the splits' tests, and the shape, which follows from listing each tree's nodes level by level.
import type { Schema } from "@ml/core";
import {
  packArray,
  packNumbers,
  parseSaved,
  requireSound,
  savedArray,
  savedNumbers,
} from "@ml/core/authoring";
import { type ClassShares, codeSetLength, LEAF, type Trees } from "./trees.js";

/** Each tree's nodes, level by level. */
function breadthFirstOrder({ roots, column, left }: Trees): Int32Array {
  const order = new Int32Array(column.length);
  let end = 0;
  for (const root of roots) {
    order[end] = root;
    for (let next = end++; next < end; next++) {
      if (column[order[next]] === LEAF) continue;
      order[end++] = left[order[next]];
      order[end++] = left[order[next]] + 1;
    }
  }
  return order;
}

/** Trees as they stand in a saved model. */
export function packTrees(trees: Trees, schema: Schema): object {
  const order = breadthFirstOrder(trees);
  const splitCount = (order.length - trees.roots.length) / 2;
  // 0 for a leaf; otherwise 1 + 2 × column, and 1 more if missing values go right.
  const nodes = new Float64Array(order.length);
  const thresholds = new Float64Array(splitCount);
  const leafValues = new Float64Array(order.length - splitCount);
  const leafSizes = new Float64Array(leafValues.length);
  // Where a split's set of levels begins is saved as the step from the one before, since those repeat.
  const isCategory = schema.columns.map(({ type }) => type === "category");
  for (let place = 0, split = 0, leaf = 0, lastSet = 0; place < order.length; place++) {
    const node = order[place];
    if (trees.column[node] === LEAF) {
      leafValues[leaf] = trees.value[node];
      leafSizes[leaf++] = trees.size[node];
    } else {
      nodes[place] = 1 + 2 * trees.column[node] + trees.missingGoesRight[node];
      const hasSet = isCategory[trees.column[node]];
      thresholds[split++] = trees.threshold[node] - (hasSet ? lastSet : 0);
      if (hasSet) lastSet = trees.threshold[node];
    }
  }
  const { codeSets, shares } = trees;
  const lists = {
    ...{ nodes, thresholds, leafValues, leafSizes },
    ...(shares && {
      shareLengths: new Float64Array(shares.starts.length - 1).map(
        (_, mixture) => shares.starts[mixture + 1] - shares.starts[mixture],
      ),
      shareClasses: new Float64Array(shares.classes),
      shareValues: shares.values,
    }),
  };
  const packed = Object.entries(lists).map(([name, values]) => [name, packNumbers(values)]);
  return { ...Object.fromEntries(packed), codeSets: packArray(codeSets) };
}

function unpackShares(saved: unknown, classCount: number): ClassShares {
  const { shareLengths, shareClasses, shareValues } = parseSaved(saved, {
    shareLengths: savedNumbers(),
    shareClasses: savedNumbers(),
    shareValues: savedNumbers(),
  });
  const starts = new Int32Array(shareLengths.length + 1);
  for (const [mixture, length] of shareLengths.entries()) {
    requireSound(length >= 1 && starts[mixture] + length <= shareClasses.length, "a leaf has no classes");
    starts[mixture + 1] = starts[mixture] + length;
  }
  const areKnown = shareClasses.every(
    (code, entry) => code >= 0 && code < classCount && shareValues[entry] >= 0 && shareValues[entry] < 2,
  );
  requireSound(areKnown && shareLengths.length >= classCount, "a leaf has a class that the model lacks");
  return { classCount, starts, classes: new Int32Array(shareClasses), values: shareValues };
}

const isMixture = (value: number, { starts }: ClassShares) =>
  Number.isInteger(value) && value >= 0 && value < starts.length - 1;

/** Gives each split the size of its two children, which come after it. */
function addUpSizes({ column, left, size }: Trees): void {
  for (let node = column.length - 1; node >= 0; node--) {
    if (column[node] !== LEAF) size[node] = size[left[node]] + size[left[node] + 1];
  }
}

/** The links between nodes that are listed level by level. */
function unpackShape(nodes: Float64Array): Pick<Trees, "roots" | "column" | "left" | "missingGoesRight"> {
  const roots: number[] = [];
  const column = new Int32Array(nodes.length).fill(LEAF);
  const left = new Int32Array(nodes.length);
  const missingGoesRight = new Uint8Array(nodes.length);
  let end = 0;
  for (let node = 0; node < nodes.length; node++) {
    if (node === end) roots.push(end++);
    if (nodes[node] === 0) continue;
    column[node] = (nodes[node] - 1) >>> 1;
    missingGoesRight[node] = (nodes[node] - 1) & 1;
    left[node] = end;
    end += 2;
  }
  requireSound(end === nodes.length && roots.length > 0, "a tree is cut short");
  return { roots: Int32Array.from(roots), column, left, missingGoesRight };
}

function unpackThresholds(
  column: Int32Array,
  listed: Float64Array,
  schema: Schema,
  wordCount: number,
): Float64Array {
  const threshold = new Float64Array(column.length);
  // 0 for a column of numbers.
  const setLengths = schema.columns.map((info) => (info.type === "category" ? codeSetLength(info) : 0));
  for (let node = 0, split = 0, lastSet = 0; node < column.length; node++) {
    if (column[node] === LEAF) continue;
    threshold[node] = listed[split++];
    requireSound(
      column[node] < setLengths.length && !Number.isNaN(threshold[node]),
      "a split has no column or no threshold",
    );
    if (setLengths[column[node]] === 0) continue;
    lastSet += threshold[node];
    threshold[node] = lastSet;
    requireSound(
      lastSet >>> 0 === lastSet && lastSet + setLengths[column[node]] <= wordCount,
      "a split has no set of levels",
    );
  }
  return threshold;
}

function unpackLeaves(
  column: Int32Array,
  values: Float64Array,
  sizes: Float64Array,
  shares: ClassShares | undefined,
): Pick<Trees, "value" | "size"> {
  const value = new Float64Array(column.length);
  const size = new Float64Array(column.length);
  for (let node = 0, leaf = 0; node < column.length; node++) {
    if (column[node] !== LEAF) continue;
    value[node] = values[leaf];
    size[node] = sizes[leaf++];
    requireSound(Number.isFinite(value[node]) && size[node] >= 0, "a leaf has no value");
    requireSound(!shares || isMixture(value[node], shares), "a leaf has no classes");
  }
  return { value, size };
}

/** Rebuilds saved trees, and throws unless every walk through them ends at a leaf, inside the arrays. */
export function unpackTrees(saved: unknown, schema: Schema, classCount?: number): Trees {
  const shares = classCount === undefined ? undefined : unpackShares(saved, classCount);
  const { nodes, thresholds, leafValues, leafSizes, codeSets } = parseSaved(saved, {
    nodes: savedNumbers(),
    thresholds: savedNumbers(),
    leafValues: savedNumbers(),
    leafSizes: savedNumbers(),
    codeSets: savedArray(Uint32Array),
  });
  const shape = unpackShape(nodes);
  const trees = {
    ...{ ...shape, codeSets },
    threshold: unpackThresholds(shape.column, thresholds, schema, codeSets.length),
    ...unpackLeaves(shape.column, leafValues, leafSizes, shares),
  };
  const splitCount = (nodes.length - shape.roots.length) / 2;
  requireSound(
    thresholds.length === splitCount && leafValues.length === nodes.length - splitCount,
    "a tree is cut short",
  );
  addUpSizes(trees);
  return { ...trees, ...(shares && { shares }) };
}
