import { planTraining, type TrainingPlan } from "@ml/auto";
import type { ReportOptions } from "@ml/auto/report";
import type { Table, WarningHandler } from "@ml/core";
import { type CsvTypes, readCsv } from "@ml/data";
import type { PredictionGoal, ReadingOptions, Source } from "../recipe.js";
import { inPageTerms } from "../wording.js";

/** Reads one file with any types. Without a handler it is quiet, as a second reading has nothing new to say. */
export type Reader = (types: CsvTypes, onWarning?: WarningHandler) => Table;

export async function readerOf(file: File, options: ReadingOptions): Promise<Reader> {
  const bytes = await file.arrayBuffer();
  return (types, onWarning = () => {}) => {
    const table = readCsv(bytes, { ...options, types, onWarning });
    if (table.rowCount === 0) throw new Error("The file has a header and no rows.");
    return table;
  };
}

export interface Dataset {
  readonly source: Source;
  readonly read: Reader;
  readonly table: Table;
  readonly warnings: readonly string[];
}

export async function readDataset(source: Source): Promise<Dataset> {
  const read = await readerOf(source.file, source.options);
  const warnings: string[] = [];
  const table = read(
    (name) => source.types.get(name),
    (message) => warnings.push(message),
  );
  return { source, read, table, warnings };
}

export function reportOptions({ source, warnings }: Dataset): ReportOptions {
  return { source: source.file.name, warnings, reword: inPageTerms };
}

export function planFor({ table, read }: Dataset, goal: PredictionGoal): TrainingPlan {
  return planTraining(table, { ...goal, writtenTarget: (name) => read("category").column(name) });
}
