import type { Table } from "@ml/core";
import { describeValue, listValues } from "@ml/core/authoring";
import { type CsvColumnType, defaultMissing, type ReadCsvOptions, readCsv } from "@ml/data";
import type { CsvFlags } from "./flags.js";
import { shellWord } from "./messages.js";

interface Reading extends Pick<ReadCsvOptions, "onWarning"> {
  /** The type of a column that --type does not name. */
  readonly typeOf: (name: string) => CsvColumnType | undefined;
}

export function readTable(bytes: Uint8Array, flags: CsvFlags, { typeOf, onWarning }: Reading): Table {
  const { delimiter, decimal, skipLines, quotes, dateOrder, encoding } = flags;
  const declared = new Map(flags.type);
  const table = readCsv(bytes, {
    types: (name) => declared.get(name) ?? typeOf(name),
    missing: [...(flags.defaultMissing ? defaultMissing : []), ...(flags.missing ?? [])],
    header: flags.names?.split(",") ?? flags.header,
    delimiter,
    decimal,
    skipLines,
    quotes,
    dateOrder,
    encoding,
    onWarning,
  });
  for (const name of declared.keys()) {
    if (table.columnNames.includes(name)) continue;
    throw new Error(
      `--type names ${describeValue(name)}, which is not a column. The columns are ${listValues(table.columnNames, 30)}.`,
    );
  }
  if (table.rowCount === 0) throw new Error("The data has a header and no rows.");
  return table;
}

/** The flags that change what a cell means. A saved model does not record them, so predicting needs them again. */
export function flagsToRepeat({
  missing = [],
  defaultMissing,
  decimal,
  dateOrder,
  type = [],
}: CsvFlags): string[] {
  const verbatim = type.filter(([, columnType]) => columnType === "text");
  return [
    ...missing.map((cell) => `--missing ${shellWord(cell)}`),
    ...(defaultMissing ? [] : ["--no-default-missing"]),
    ...(decimal ? [`--decimal ${decimal}`] : []),
    ...(dateOrder ? [`--date-order ${dateOrder}`] : []),
    ...verbatim.map(([column]) => `--type ${shellWord(`${column}=text`)}`),
  ];
}

const splitList = (list: string) => list.split(",").map((name) => name.trim());

/** The columns that flags list. A list is split at its commas unless it is itself a column's name. */
export function namesIn(table: Table, lists: readonly string[]): string[] {
  return lists.flatMap((list) => (table.columnNames.includes(list) ? list : splitList(list)));
}

/** A column that is to be dropped need not make sense, so it is read as text. */
export function readTableWithout(
  bytes: Uint8Array,
  flags: CsvFlags,
  drop: readonly string[],
  onWarning: (message: string) => void,
): Table {
  const dropped = new Set([...drop, ...drop.flatMap(splitList)]);
  return readTable(bytes, flags, { typeOf: (name) => (dropped.has(name) ? "text" : undefined), onWarning });
}
