// X and y, read and checked once, as arrays from which any thread can cut a fold.
import {
  type AnyMatrix,
  type CompressedRows,
  type Features,
  Matrix,
  type NumericTarget,
  type Schema,
  SparseMatrix,
  type Target,
  toMatrix,
  toSparse,
} from "@ml/core";
import {
  dropUnusedLevels,
  gather,
  gatherRows,
  hasCategories,
  isSparse,
  isUnnamedNumbers,
  readNumbers,
  readTrainingClasses,
  readWeights,
  schemaOf,
  takeCompressed,
  unnamedNumbers,
} from "@ml/core/authoring";
import type { PredictionTask } from "../guessTask.js";
import type { Truth } from "../scoring/outputs.js";

export interface Dataset extends Truth {
  /** For the columns x0, x1, …, their number: there may be millions, and a dataset is copied to workers. */
  readonly schema: Schema | number;
  /** X, row by row. A category is an index into its column's levels. */
  readonly cells: Float64Array;
  /** If X is sparse, where each of `cells` lies. */
  readonly layout?: Omit<CompressedRows, "values">;
}

const briefly = (schema: Schema) => (isUnnamedNumbers(schema) ? schema.columns.length : schema);

export const schemaIn = ({ schema }: Pick<Dataset, "schema">): Schema =>
  typeof schema === "number" ? unnamedNumbers(schema) : schema;

function readCells(X: Features): Pick<Dataset, "schema" | "cells" | "layout"> & { rowCount: number } {
  if (!isSparse(X)) {
    const { data, schema, rowCount } = toMatrix(X);
    return { schema: briefly(schema), cells: data, rowCount };
  }
  // The search goes on while the caller may change X.
  const { rowStarts, columns, values, schema, rowCount } = toSparse(X);
  return {
    schema: briefly(schema),
    cells: values.slice(),
    layout: { rowStarts: rowStarts.slice(), columns: columns.slice() },
    rowCount,
  };
}

export function readDataset(
  task: PredictionTask,
  X: Features,
  y: Target,
  givenWeights?: NumericTarget,
): Dataset {
  const { rowCount, ...features } = readCells(X);
  const weights = readWeights(givenWeights, rowCount);
  if (task === "regression")
    return { ...features, weights, target: readNumbers(y as NumericTarget, "y", rowCount) };
  const { classes, codes } = readTrainingClasses(y, rowCount);
  return { ...features, weights, classes, target: new Float64Array(codes) };
}

export function truthAt({ target, classes, weights }: Truth, rows: ArrayLike<number>): Truth {
  return { target: gather(target, rows), classes, weights: weights && gather(weights, rows) };
}

/**
 * Some rows of X, copied into `room` if they are dense. Their schema has only their own levels, so a model learns nothing of the
 * other rows.
 */
export function featuresAt(
  dataset: Pick<Dataset, "schema" | "cells" | "layout">,
  rows: Int32Array,
  room?: Float64Array,
): AnyMatrix {
  const { cells, layout } = dataset;
  const schema = schemaIn(dataset);
  const width = schema.columns.length;
  if (layout)
    return new SparseMatrix(takeCompressed({ ...layout, values: cells }, rows), [rows.length, width], schema);
  const taken = gatherRows(cells, width, rows, room);
  if (!hasCategories(schema)) return new Matrix(taken, [rows.length, width], schema);
  const columns = schema.columns.map((info, column) =>
    info.type === "category" ? dropUnusedLevels(info, taken, column, width) : info,
  );
  return new Matrix(taken, [rows.length, width], schemaOf(columns, schema.named));
}
