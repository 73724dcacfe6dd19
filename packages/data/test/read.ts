import { type ReadCsvOptions, readCsv } from "../src/index.js";

/** Reads a file into its rows and its warnings. */
export function read(input: string | Uint8Array | ArrayBuffer, options: ReadCsvOptions = {}) {
  const warnings: string[] = [];
  const table = readCsv(input, { onWarning: (message) => warnings.push(message), ...options });
  return { table, records: table.toRecords(), warnings };
}

/** Reads the cells as column "v" of a file with two columns. */
export function readCells(cells: readonly string[], options: ReadCsvOptions = {}) {
  const delimiter = options.delimiter ?? ",";
  const text = [`id${delimiter}v`, ...cells.map((cell, row) => `${row}${delimiter}"${cell}"`)].join("\n");
  const { table, records, warnings } = read(text, options);
  return { type: table.columnType("v"), values: records.map((record) => record.v), warnings };
}
