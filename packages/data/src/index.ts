export { defaultMissing } from "./columns/missing.js";
export { readCsv } from "./readCsv.js";
export type { CsvColumnType, CsvTypes, DateOrder, DecimalMark, ReadCsvOptions } from "./readOptions.js";
export { type WriteCsvOptions, writeCsv } from "./writeCsv.js";
