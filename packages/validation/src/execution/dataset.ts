// X and y, read and checked once, as arrays from which any thread can cut a fold.
import {
  type Features,
  type Label,
  Matrix,
  type NumericTarget,
  type Schema,
  type Target,
  toMatrix,
} from "@ml/core";
import {
  columnInfo,
  gather,
  readNumbers,
  readTrainingClasses,
  readWeights,
  schemaOf,
} from "@ml/core/authoring";
import type { PredictionTask } from "../guessTask.js";
import type { Truth } from "../scoring/outputs.js";

export interface Dataset extends Truth {
  readonly schema: Schema;
  /** X, row by row. A category is an index into its column's levels. */
  readonly cells: Float64Array;
}

export function readDataset(
  task: PredictionTask,
  X: Features,
  y: Target,
  givenWeights?: NumericTarget,
): Dataset {
  const { data: cells, schema, rowCount } = toMatrix(X);
  const weights = readWeights(givenWeights, rowCount);
  if (task === "regression")
    return { schema, cells, weights, target: readNumbers(y as NumericTarget, "y", rowCount) };
  const { classes, codes } = readTrainingClasses(y, rowCount);
  return { schema, cells, weights, classes, target: new Float64Array(codes) };
}

export function truthAt({ target, classes, weights }: Truth, rows: ArrayLike<number>): Truth {
  return { target: gather(target, rows), classes, weights: weights && gather(weights, rows) };
}

/** Renumbers a category's codes in place, and gives the levels that occur. */
function dropUnusedLevels(
  cells: Float64Array,
  width: number,
  column: number,
  levels: readonly Label[],
): Label[] {
  const isUsed = new Uint8Array(levels.length);
  for (let place = column; place < cells.length; place += width)
    if (cells[place] >= 0) isUsed[cells[place]] = 1;
  const used: Label[] = [];
  const newCodes = levels.map((level, code) => (isUsed[code] ? used.push(level) - 1 : Number.NaN));
  for (let place = column; place < cells.length; place += width)
    if (cells[place] >= 0) cells[place] = newCodes[cells[place]];
  return used;
}

/** Some rows of X. Their schema has only their own levels, so a model learns nothing of the other rows. */
export function featuresAt({ schema, cells }: Pick<Dataset, "schema" | "cells">, rows: Int32Array): Matrix {
  const width = schema.columns.length;
  const taken = new Float64Array(rows.length * width);
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    while (end < rows.length && rows[end] === rows[end - 1] + 1) end++;
    taken.set(cells.subarray(rows[start] * width, (rows[end - 1] + 1) * width), start * width);
  }
  if (schema.columns.every(({ type }) => type !== "category"))
    return new Matrix(taken, [rows.length, width], schema);
  const columns = schema.columns.map((info, column) =>
    info.type === "category"
      ? columnInfo(info.name, info.type, dropUnusedLevels(taken, width, column, info.levels))
      : info,
  );
  return new Matrix(taken, [rows.length, width], schemaOf(columns, schema.named));
}
