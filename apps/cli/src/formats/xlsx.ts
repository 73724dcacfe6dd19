import { describeValue, listValues, suggestName } from "@ml/core/authoring";
import readWorkbook from "read-excel-file/node";
import { csvOf, DIALECT } from "./asCsv.js";
import type { DataFile } from "./dataFile.js";

/** A sheet may have a title or blank rows, which are then found as in CSV. */
export async function fromXlsx(bytes: Buffer, wanted: string | undefined): Promise<DataFile> {
  const sheets = (await readWorkbook(bytes)).filter(({ data }) => data.length > 0);
  const names = sheets.map(({ sheet }) => sheet);
  if (sheets.length === 0) throw new Error("Its sheets are empty.");
  if (wanted === undefined && sheets.length > 1)
    throw new Error(`It has the sheets ${listValues(names)}. Choose one with --sheet`);
  const chosen = sheets.find(({ sheet }) => sheet === (wanted ?? sheet));
  if (!chosen)
    throw new Error(
      `No sheet ${describeValue(wanted)} has cells. ${suggestName(String(wanted), names, "sheets")}`,
    );
  return { csv: csvOf(chosen.data, { keepsEmptyRows: false }), known: DIALECT };
}
