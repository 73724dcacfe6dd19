import { missingMarkers } from "@ml/auto/predict";
import type { Table } from "@ml/core";
import { describeValue, listValues } from "@ml/core/authoring";
import { type DeclaredType, type InspectedCsv, inspectCsv, type ReadCsvOptions } from "@ml/data";
import type { CsvFlags } from "./flags.js";
import type { DataFile } from "./formats/dataFile.js";
import { spellAsFlag } from "./messages.js";

interface Reading extends Pick<ReadCsvOptions, "onWarning" | "conventions" | "missing"> {
  /** The type of a column that --type does not name. */
  readonly types: (name: string) => DeclaredType | undefined;
}

export function readTable(file: DataFile, flags: CsvFlags, { types, ...options }: Reading): InspectedCsv {
  const { csv, known, textColumns } = file;
  const { delimiter, decimal, header, skipLines, quotes, dateOrder, encoding } = { ...known, ...flags };
  const declared = new Map(flags.type);
  const inspected = inspectCsv(csv, {
    types(name) {
      const type = types(name);
      const isText = textColumns?.has(name) && (type === undefined || type === "category");
      return declared.get(name) ?? (isText ? "text" : type);
    },
    missing: missingMarkers(flags),
    header: flags.names?.split(",") ?? header,
    delimiter,
    decimal,
    skipLines,
    totalRow: flags.totalRow,
    quotes,
    dateOrder,
    encoding,
    spellOption: spellAsFlag,
    ...options,
  });
  const { columnNames, rowCount } = inspected.table;
  for (const name of declared.keys()) {
    if (columnNames.includes(name)) continue;
    throw new Error(
      `--type names ${describeValue(name)}, which is not a column. The columns are ${listValues(columnNames, 30)}.`,
    );
  }
  if (rowCount === 0) throw new Error("The data has a header and no rows.");
  return inspected;
}

const splitList = (list: string) => list.split(",").map((name) => name.trim());

/** The columns that flags list. A list is split at its commas unless it is itself a column's name. */
export function namesIn(table: Table, lists: readonly string[]): string[] {
  return lists.flatMap((list) => (table.columnNames.includes(list) ? list : splitList(list)));
}

/** A column that is to be dropped need not make sense, so it is read as text. */
export function readTableWithout(
  file: DataFile,
  flags: CsvFlags,
  drop: readonly string[],
  onWarning: (message: string) => void,
): InspectedCsv {
  const dropped = new Set([...drop, ...drop.flatMap(splitList)]);
  return readTable(file, flags, { types: (name) => (dropped.has(name) ? "text" : undefined), onWarning });
}
