// What the commands share that look at a table with no target.
import { resolve } from "node:path";
import { planExploration } from "@ml/auto";
import { type ColumnInput, setThreads } from "@ml/core";
import { describeValue, listValues } from "@ml/core/authoring";
import type { ExploringFlags } from "./commands/sharedFlags.js";
import { prepareOutput } from "./files.js";
import { type DataFile, readData } from "./formats/dataFile.js";
import { warningLog } from "./messages.js";
import { namesIn, readTable, readTableWithout } from "./readTable.js";
import { prepareReport } from "./report.js";

/** The flags of a command that writes a result for each row, and may save its model. */
interface OutputFlags extends ExploringFlags {
  readonly out?: string;
  readonly carry?: readonly string[];
  readonly save?: string;
  readonly report?: string;
  readonly threads?: number;
}

/** The cells as the file spells them, so that an identifier such as 007 or NA survives. */
function carriedColumns(file: DataFile, flags: OutputFlags): ColumnInput[] {
  if (!flags.carry) return [];
  const { table } = readTable(file, { ...flags, type: [] }, { types: () => "text", onWarning: () => {} });
  return [...new Set(flags.carry)].map((name) => {
    if (table.columnNames.includes(name)) return { name, type: "category", values: table.column(name) };
    throw new Error(
      `--carry names ${describeValue(name)}, which is not a column. The columns are ${listValues(table.columnNames, 30)}.`,
    );
  });
}

function prepareOutputs(dataPath: string, { out, save, carry }: OutputFlags) {
  if (carry && out === undefined)
    throw new Error("--carry copies columns into the file of results, so it needs --out.");
  if (out !== undefined && save !== undefined && resolve(out) === resolve(save)) {
    throw new Error("--out and --save name the same file.");
  }
  return {
    writeRows: out === undefined ? undefined : prepareOutput(out, [dataPath]),
    writeModel:
      save === undefined ? undefined : prepareOutput(save, out === undefined ? [dataPath] : [dataPath, out]),
  };
}

/** Checks the outputs, reads the file, and chooses its columns as the flags say. */
export async function startExploring(dataPath: string, flags: OutputFlags) {
  const writers = { ...prepareOutputs(dataPath, flags), writeReport: prepareReport(dataPath, flags) };
  setThreads(flags.threads);
  const file = await readData(dataPath, flags);
  const { warnings: readingWarnings, onWarning } = warningLog();
  const { columns = [], drop = [], keep = [], scale } = flags;
  const { table, conventions, emptyRows } = readTableWithout(file, flags, drop, onWarning);
  const plan = planExploration(table, {
    columns: namesIn(table, columns),
    drop: namesIn(table, drop),
    keep: namesIn(table, keep),
    scale,
  });
  return { ...writers, plan, carried: carriedColumns(file, flags), conventions, emptyRows, readingWarnings };
}
