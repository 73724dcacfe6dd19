// Brings new data to the spelling of the data that a model was fitted on.
import { type ColumnInfo, type ColumnType, type Label, type Schema, Table } from "@ml/core";
import {
  describeValue,
  foldLevel,
  foldName,
  nearestName,
  STORED_COLUMNS,
  tableOfEncoded,
} from "@ml/core/authoring";
import { spellingMatcher } from "./spelling.js";

/** A table keeps its columns as doubles, and never changes them, so tables can share them. */
function soleColumnOf(table: Table): { info: ColumnInfo; data: Float64Array } {
  const [{ info, data }] = table[STORED_COLUMNS];
  return { info, data: data as Float64Array };
}

const namesOf = (schema: Schema) => schema.columns.map(({ name }) => name);

/** A function from a name in a file's header to the type that the model has for it, if it uses that column. */
export function columnTypesOf<Type = ColumnType>(
  schema: Schema,
  typeOf: (column: ColumnInfo) => Type | ColumnType = ({ type }) => type,
): (name: string) => Type | ColumnType | undefined {
  const match = spellingMatcher(namesOf(schema), foldName);
  const types = new Map(schema.columns.map((column) => [column.name as string | undefined, typeOf(column)]));
  return (name) => types.get(match(name));
}

/** The table's name for each of the model's columns. */
function findSources(table: Table, schema: Schema): readonly string[] {
  const wanted = namesOf(schema);
  const [used, present] = [new Set(wanted), new Set(table.columnNames)];
  const spare = table.columnNames.filter((name) => !used.has(name));
  const matchSpare = spellingMatcher(spare, foldName);
  const matchWanted = spellingMatcher(wanted, foldName);
  const sources = wanted.map((name) => {
    if (present.has(name)) return name;
    const source = matchSpare(name);
    return source !== undefined && matchWanted(source) === name ? source : undefined;
  });
  if (sources.every((source) => source !== undefined)) return sources;
  if (!schema.named) {
    if (table.columns.length === wanted.length) return table.columnNames;
    throw new Error(
      `The model was fitted on ${wanted.length} columns without names, and the data has ${table.columns.length}.`,
    );
  }

  const absent = wanted.filter((_, column) => sources[column] === undefined);
  const unused = spare.filter((name) => !sources.includes(name));
  const described = absent.slice(0, 20).map((name) => {
    const nearest = nearestName(name, unused);
    return describeValue(name) + (nearest === undefined ? "" : ` (is it ${describeValue(nearest)}?)`);
  });
  const more = absent.length > described.length ? ` and ${absent.length - described.length} more` : "";
  throw new Error(
    `The model needs the ${absent.length > 1 ? "columns" : "column"} ${described.join(", ")}${more}, which the data lacks.`,
  );
}

/** A spreadsheet rewrites truth values in its own language, and numbers in its own way: 007 as 7, and 2.50 as 2,5. */
function foldResaved(text: string): string {
  const folded = foldLevel(text);
  if (/^[+-]?\d{1,15}(?:[.,]\d{1,2})?$/.test(folded)) return String(Number(folded.replace(",", ".")));
  return folded.replace(/^(?:wahr|vrai)$/, "true").replace(/^(?:falsch|faux)$/, "false");
}

/** The table's column, with its levels as the model spells them. */
function respelledColumn(table: Table, source: string, { name, levels }: ColumnInfo) {
  const { info, data } = soleColumnOf(table.select(source));
  const renamed = { info: Object.freeze({ ...info, name }), data };
  if (info.type !== "category") return renamed;
  const matchers = [spellingMatcher(levels, foldLevel), spellingMatcher(levels, foldResaved)];
  const respell = (text: string) => matchers[0](text) ?? matchers[1](text);
  const respelled = new Map<Label | null, Label>(
    info.levels.map((level) => [level, respell(String(level)) ?? level]),
  );
  if (info.levels.every((level) => respelled.get(level) === level)) return renamed;
  const values = (table.column(source) as (Label | null)[]).map((level) => respelled.get(level) ?? null);
  return soleColumnOf(Table.fromColumns([{ name, type: "category", values }]));
}

/**
 * The model's columns from a table, in which names and levels may have another letter case. Other
 * columns are left out, and missing ones throw. Unknown levels stay, for the model to report.
 */
export function alignToSchema(table: Table, schema: Schema): Table {
  // A model that uses no column still predicts once for each row, and only `select` keeps their count.
  if (schema.columns.length === 0) return table.select();
  const sources = findSources(table, schema);
  return tableOfEncoded(schema.columns.map((info, column) => respelledColumn(table, sources[column], info)));
}
