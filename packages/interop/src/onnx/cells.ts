// Rows travel through the graph as they do through the library: as doubles, with a category as the index
// of its level, UNSEEN for any other level, and NaN for a missing cell.
import type { ColumnInfo, Label, Schema } from "@ml/core";
import { indexes, UNSEEN } from "@ml/core/authoring";
import { doubles, flags, type Graph, integers, type Value } from "./graph.js";

export interface Cells {
  readonly value: Value;
  readonly schema: Schema;
}

export const isCategory = ({ type }: ColumnInfo) => type === "category";

/** Each level's code, by its text: as in the library, 7 matches "7". */
export function codesByText(levels: readonly Label[]): Map<string, number> {
  return new Map(levels.map((level, code) => [String(level), code]));
}

/** Replaces the columns for which there is a change, and keeps their order. */
export function changeColumns(
  graph: Graph,
  rows: Value,
  changes: readonly (((column: Value) => Value) | undefined)[],
): Value {
  const changed: Value[] = [];
  const places = changes.map((change, column) =>
    change ? changes.length - 1 + changed.push(change(graph.columns(rows, [column]))) : column,
  );
  return changed.length === 0 ? rows : graph.columns(graph.join([rows, ...changed]), places);
}

export function keepingMissing(graph: Graph, source: Value, result: Value): Value {
  return graph.where(graph.op("IsNaN", [source]), source, result);
}

/** `categories` says in which columns to do so. */
export function unseenAsMissing(graph: Graph, rows: Value, categories: readonly boolean[]): Value {
  return graph.where(
    graph.op("And", [graph.op("Equal", [rows, UNSEEN]), flags(categories)]),
    Number.NaN,
    rows,
  );
}

function recoderOf(
  graph: Graph,
  given: ColumnInfo,
  wanted: ColumnInfo,
): ((column: Value) => Value) | undefined {
  const isSame =
    given.levels.length === wanted.levels.length &&
    given.levels.every((level, code) => level === wanted.levels[code]);
  if (!isCategory(wanted) || (isCategory(given) && isSame)) return undefined;
  const codes = codesByText(wanted.levels);
  const pairs = isCategory(given)
    ? given.levels.map((level, code) => [code, codes.get(String(level)) ?? UNSEEN])
    : wanted.levels.map((level, code) => [Number(level), code]);
  // The table may not be empty.
  const table = [[Infinity, UNSEEN], ...pairs];
  const attributes = {
    keys_tensor: doubles(table.map(([key]) => key)),
    values_tensor: doubles(table.map(([, code]) => code)),
    default_tensor: doubles([UNSEEN]),
  };
  return (column) => keepingMissing(graph, column, graph.op("LabelEncoder", [column], attributes));
}

/** The cells with the codes of another schema's levels. */
export function conform(graph: Graph, { value, schema }: Cells, wanted: Schema): Cells {
  if (schema.columns.length !== wanted.columns.length)
    throw new RangeError(
      "toOnnx: a step of the pipeline does not have the columns that the step before it gives.",
    );
  const changes = wanted.columns.map((column, place) => recoderOf(graph, schema.columns[place], column));
  return { value: changeColumns(graph, value, changes), schema: wanted };
}

/** Spreads categories into the indicators of their levels, from the code that `firstCodeOf` gives on. */
export function indicators(
  graph: Graph,
  { value, schema }: Cells,
  firstCodeOf: (column: ColumnInfo, place: number) => number | undefined,
): Value {
  const outputs = schema.columns.flatMap((info, column) => {
    const first = isCategory(info) ? firstCodeOf(info, column) : undefined;
    const codes = first === undefined ? [Number.NaN] : [...indexes(info.levels.length)].slice(first);
    return codes.map((code) => ({ column, code }));
  });
  const isIndicator = outputs.map(({ code }) => code >= 0);
  if (outputs.length === schema.columns.length && !isIndicator.includes(true)) return value;
  const spread = graph.columns(
    value,
    outputs.map(({ column }) => column),
  );
  const matches = graph.cast(graph.op("Equal", [spread, outputs.map(({ code }) => code)]), "float64");
  return keepingMissing(graph, spread, graph.where(flags(isIndicator), matches, spread));
}

/**
 * Makes the run fail at a missing or infinite cell, as the model does, where NaN would otherwise turn into
 * some class. ONNX has no assertion, but an index outside a tensor is an error.
 */
export function refuseMissing(
  graph: Graph,
  rows: Value,
  complaint = "a_value_is_missing_or_infinite",
): Value {
  const isBad = graph.cast(graph.op("IsNaN", [graph.subtract(rows, rows)]), "int64");
  const badCount = graph.op("ReduceSum", [isBad, integers([1])]);
  return graph.add(rows, graph.op("Gather", [[0], badCount], {}, complaint));
}

/** What a model that does arithmetic reads: finite numbers, with each category as indicators. */
export function designOf(graph: Graph, cells: Cells, { dropsFirstLevel = false } = {}): Value {
  return indicators(graph, { ...cells, value: refuseMissing(graph, cells.value) }, () =>
    Number(dropsFirstLevel),
  );
}
