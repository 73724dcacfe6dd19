// Choosing columns of X to draw, and making rows that vary only in those.
import { type Features, Matrix, type Schema, toMatrix } from "@ml/core";
import { countOf, describeValue, selectQuantile } from "@ml/core/authoring";
import { type NumberAxis, numberAxis, rangeOf } from "./axes.js";
import { placeAmong } from "./inputs.js";

export interface ShownColumn {
  readonly place: number;
  readonly values: Float64Array;
  readonly axis: NumberAxis;
}

/** The named columns, or else the first `count` of numbers or dates, among those that the model reads. */
export function showColumns(
  owner: string,
  X: Features,
  count: number,
  names?: readonly string[],
  schema?: Schema,
) {
  const matrix = X instanceof Matrix ? X : toMatrix(X);
  const { columns, named } = matrix.schema;
  const known = new Set(named && schema?.named ? schema.columns.map(({ name }) => name) : []);
  const shared = columns.filter(({ name }) => known.has(name));
  // X may have other columns altogether, such as a projection of those that were clustered.
  const read = shared.length > 0 ? shared : columns;
  const chosen =
    names ??
    read
      .filter(({ type }) => type !== "category")
      .slice(0, count)
      .map(({ name }) => name);
  if (chosen.length < count) {
    throw new RangeError(
      `${owner} needs ${countOf(count, "column")} of numbers, and X has ${chosen.length}.`,
    );
  }
  const shown = chosen.map((name): ShownColumn => {
    const place = placeAmong(owner, "column", name, matrix.columnNames);
    const { type } = columns[place];
    if (type === "category")
      throw new TypeError(`${owner} draws numbers, and ${describeValue(name)} is a category.`);
    const values = matrix.column(place);
    return { place, values, axis: numberAxis(name, rangeOf(values), type) };
  });
  return { matrix, shown, hasOthers: read.length > count };
}

/** The median, or the commonest level. */
function typicalCell(matrix: Matrix, column: number): number {
  const values = matrix.column(column).filter((value) => !Number.isNaN(value));
  const { type, levels } = matrix.schema.columns[column];
  if (values.length === 0) return Number.NaN;
  if (type !== "category") return selectQuantile(values, 0.5);
  const counts = new Int32Array(levels.length);
  for (const code of values) counts[code]++;
  return counts.indexOf(rangeOf(counts)[1]);
}

export const NOTE_ON_OTHERS = "Other columns are held at their median or commonest level.";

/** Typical rows, but for the shown columns, which get `settings`. */
export function typicalRows(
  matrix: Matrix,
  shown: readonly ShownColumn[],
  settings: readonly Float64Array[],
): Matrix {
  const typical = matrix.schema.columns.map((_, column) => typicalCell(matrix, column));
  const rows = Matrix.zeros(settings[0].length, typical.length, matrix.schema);
  for (let row = 0; row < rows.rowCount; row++) {
    for (const [which, { place }] of shown.entries()) typical[place] = settings[which][row];
    rows.data.set(typical, row * typical.length);
  }
  return rows;
}
