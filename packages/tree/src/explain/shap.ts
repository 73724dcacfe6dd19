import { type Features, Matrix, type PredictOptions, type Schema } from "@ml/core";
import {
  checkPredictOptions,
  columnInfo,
  countOf,
  matchFeatures,
  readMatrix,
  requireMemory,
  schemaOf,
} from "@ml/core/authoring";
import type { ClassShares, Trees } from "../format/trees.js";
import { TreeShap } from "./treeShap.js";

/** One output, explained: for each row, `baseValue` and the row's contributions sum to the output. */
export interface ShapValues {
  /** The output's mean over the training rows. */
  readonly baseValue: number;
  /** Rows × columns, in the order of the model's `schema.columns`. */
  readonly contributions: Matrix;
}

export type Shap = (X: Features, options?: PredictOptions) => ShapValues[];

export interface ShapSource {
  readonly trees: Trees;
  readonly schema: Schema;
  /** Tree `t` adds to output `t % outputCount`. Trees of class mixtures add to every class instead. */
  readonly outputCount: number;
  /** A constant for each output. */
  readonly baselines?: readonly number[];
  /** Whether an output is the mean of its trees, and not their sum. */
  readonly averaged: boolean;
}

function shareOf({ starts, classes, values }: ClassShares, mixture: number, code: number): number {
  for (let entry = starts[mixture]; entry < starts[mixture + 1]; entry++) {
    if (classes[entry] === code) return values[entry];
  }
  return 0;
}

/** The outputs that a tree adds to, each with the function from a leaf to what it adds. */
function outputsOf({ trees: { shares, value }, outputCount }: ShapSource, tree: number) {
  if (!shares) return [{ output: tree % outputCount, leafValue: (node: number) => value[node] }];
  return Array.from({ length: shares.classCount }, (_, output) => ({
    output,
    leafValue: (node: number) => shareOf(shares, value[node], output),
  }));
}

function explainRows(source: ShapSource, rows: Matrix): ShapValues[] {
  const { trees, schema, baselines, averaged } = source;
  const cells = rows.data;
  const outputCount = trees.shares?.classCount ?? source.outputCount;
  const means = new Float64Array(outputCount);
  const sums = Array.from(means, () => new Float64Array(cells.length));
  for (let tree = 0; tree < trees.roots.length; tree++) {
    const explainer = new TreeShap(trees, schema, tree);
    const parts = outputsOf(source, tree).map(({ output, leafValue }) => {
      const { mean, scales } = explainer.output(leafValue);
      means[output] += mean;
      return { scales, into: sums[output] };
    });
    for (let start = 0; start < cells.length; start += rows.columnCount) {
      explainer.descend(cells, start);
      for (const { scales, into } of parts) explainer.ascend(scales, into, start);
    }
  }

  const treesPerOutput = trees.roots.length / (trees.shares ? 1 : outputCount);
  const divisor = averaged ? treesPerOutput : 1;
  const numbers = schemaOf(
    schema.columns.map(({ name }) => columnInfo(name)),
    schema.named,
  );
  return sums.map((data, output) => {
    for (let place = 0; place < data.length; place++) data[place] /= divisor;
    const baseValue = (baselines?.[output] ?? 0) + means[output] / divisor;
    return { baseValue, contributions: new Matrix(data, rows.shape, numbers) };
  });
}

/** Gives a model of trees its `shap` method: exact path-dependent Shapley values, for each output. */
export function shapOf(source: ShapSource): Shap {
  const { trees, schema } = source;
  return (X, options) => {
    checkPredictOptions("shap", options);
    const reader = matchFeatures(X, schema);
    const matrixCount = 1 + (trees.shares?.classCount ?? source.outputCount);
    requireMemory(
      8 * matrixCount * reader.rowCount * schema.columns.length,
      () => `Explaining ${countOf(reader.rowCount, "row")}`,
    );
    const rows = readMatrix(reader);
    reader.reportUnseen(options?.onWarning);
    return explainRows(source, rows);
  };
}
