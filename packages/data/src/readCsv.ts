import { Table } from "@ml/core";
import { readColumns } from "./columns/readColumns.js";
import { type ReadCsvOptions, resolveReadOptions } from "./readOptions.js";
import { decode } from "./rows/decode.js";
import { Sheet } from "./rows/sheet.js";

/**
 * Reads CSV, as text or as bytes, into a table. The delimiter and each column's type are inferred
 * unless given. What is ambiguous throws or warns, with its line and the option that settles it.
 */
export function readCsv(input: string | Uint8Array | ArrayBuffer, options?: ReadCsvOptions): Table {
  const settings = resolveReadOptions(options);
  const sheet = new Sheet(decode(input, settings.encoding), settings);
  return Table.fromColumns(readColumns(sheet, settings));
}
