// Neighbouring columns of a model matrix that one pass over the rows can handle together.
import type { MatrixColumn } from "./layout.js";

/** Each variable's columns of numbers. A factor has one, of codes. */
export type VariableValues = readonly (readonly Float64Array[])[];

/** Numbers as they are if `level` is negative, and otherwise the indicator of that code. */
export interface Multiplicand {
  readonly values: Float64Array;
  readonly level: number;
}

export type Band = {
  readonly first: number;
  readonly width: number;
} /** Plain columns take half as long in fours as one by one. */ & (
  | { readonly kind: "four"; readonly columns: readonly Float64Array[] }
  /** The indicators of a factor's consecutive levels, of which a row has one at most. */
  | { readonly kind: "levels"; readonly codes: Float64Array; readonly firstLevel: number }
  /** Any one column. */
  | { readonly kind: "product"; readonly multiplicands: readonly Multiplicand[] }
);

export function multiplicandsOf({ parts }: MatrixColumn, values: VariableValues): Multiplicand[] {
  return parts.map(({ variable, index, isIndicator }) => ({
    values: values[variable][isIndicator ? 0 : index],
    level: isIndicator ? index : -1,
  }));
}

function bandAt(first: number, columns: readonly (readonly Multiplicand[])[]): Band {
  const countWhile = (joins: (single: Multiplicand, place: number) => boolean) => {
    let count = 0;
    while (columns[first + count]?.length === 1 && joins(columns[first + count][0], count)) count++;
    return count;
  };
  if (countWhile(({ level }, place) => level < 0 && place < 4) === 4) {
    const four = columns.slice(first, first + 4).map(([{ values }]) => values);
    return { kind: "four", first, width: 4, columns: four };
  }
  const [{ values: codes, level: firstLevel }] = columns[first];
  const width =
    firstLevel < 0
      ? 0
      : countWhile(({ values, level }, place) => values === codes && level === firstLevel + place);
  return width > 0
    ? { kind: "levels", first, width, codes, firstLevel }
    : { kind: "product", first, width: 1, multiplicands: columns[first] };
}

export function bandsOf(columns: readonly MatrixColumn[], values: VariableValues): Band[] {
  const multiplicands = columns.map((column) => multiplicandsOf(column, values));
  const bands: Band[] = [];
  for (let first = 0; first < columns.length; first += bands[bands.length - 1].width)
    bands.push(bandAt(first, multiplicands));
  return bands;
}
