// Brings new data to the spelling of the data that a model was fitted on.
import { type Column, type ColumnInfo, type ColumnType, type Schema, Table } from "@ml/core";
import { describeValue, foldLevel, foldName, nearestName } from "@ml/core/authoring";
import { spellingMatcher } from "./spelling.js";

const namesOf = (schema: Schema) => schema.columns.map(({ name }) => name);

/** A function from a name in a file's header to the type that the model has for it, if it uses that column. */
export function columnTypesOf(schema: Schema): (name: string) => ColumnType | undefined {
  const match = spellingMatcher(namesOf(schema), foldName);
  const types = new Map<string | undefined, ColumnType>(schema.columns.map(({ name, type }) => [name, type]));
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

function respellLevels(values: Column, { levels }: ColumnInfo): Column {
  if (!Array.isArray(values)) return values;
  const match = spellingMatcher(levels, foldLevel);
  const respelled = new Map(
    [...new Set(values)].map((level) => [level, level === null ? null : (match(String(level)) ?? level)]),
  );
  return values.map((level) => respelled.get(level) ?? null);
}

/**
 * The model's columns from a table, in which names and levels may have another letter case. Other
 * columns are left out, and missing ones throw. Unknown levels stay, for the model to report.
 */
export function alignToSchema(table: Table, schema: Schema): Table {
  // A model that uses no column still predicts once for each row, and only `select` keeps their count.
  if (schema.columns.length === 0) return table.select();
  const sources = findSources(table, schema);
  return Table.fromColumns(
    schema.columns.map((info, column) => ({
      name: info.name,
      type: table.columnType(sources[column]),
      values: respellLevels(table.column(sources[column]), info),
    })),
  );
}
