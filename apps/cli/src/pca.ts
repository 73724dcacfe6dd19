import { resolve } from "node:path";
import { describeExploration, type ExplorationPlan } from "@ml/auto";
import {
  type ColumnInput,
  type Features,
  pipeline,
  setThreads,
  Table,
  type TransformerModel,
} from "@ml/core";
import { countOf, describeValue, indexes, listValues, readDesign } from "@ml/core/authoring";
import { writeCsv } from "@ml/data";
import { pca } from "@ml/pca";
import { planFromFile } from "./cluster.js";
import type { PcaFlags } from "./commands/pca.js";
import { prepareOutput, readInput } from "./files.js";
import { warn } from "./messages.js";
import { readTable } from "./readTable.js";
import { notify, printLines } from "./terminal.js";

const DEFAULT_COMPONENTS = 5;
const ROWS_SHOWN = 10;

function componentsToKeep({ X }: ExplorationPlan, wanted: number | undefined): number {
  const most = Math.min(X.rowCount, readDesign("pca", X).design.width);
  if (wanted === undefined || wanted <= most) return wanted ?? Math.min(DEFAULT_COMPONENTS, most);
  throw new Error(`--components is ${wanted}, and this data has at most ${countOf(most, "component")}.`);
}

/** The cells as the file spells them, so that an identifier such as 007 or NA survives. */
function carriedColumns(bytes: Uint8Array, flags: PcaFlags): ColumnInput[] {
  if (!flags.carry) return [];
  const verbatim = { ...flags, type: [] };
  const table = readTable(bytes, verbatim, { typeOf: () => "text", onWarning: () => {} });
  return [...new Set(flags.carry)].map((name) => {
    if (table.columnNames.includes(name)) return { name, type: "category", values: table.column(name) };
    throw new Error(
      `--carry names ${describeValue(name)}, which is not a column. The columns are ${listValues(table.columnNames, 30)}.`,
    );
  });
}

function prepareOutputs(dataPath: string, { out, save, carry }: PcaFlags) {
  if (carry && out === undefined)
    throw new Error("--carry copies columns into the scores, so it needs --out.");
  if (out !== undefined && save !== undefined && resolve(out) === resolve(save)) {
    throw new Error("--out and --save name the same file.");
  }
  return {
    writeScores: out === undefined ? undefined : prepareOutput(out, [dataPath]),
    writeModel:
      save === undefined ? undefined : prepareOutput(save, out === undefined ? [dataPath] : [dataPath, out]),
  };
}

export async function findComponents(dataPath: string, flags: PcaFlags): Promise<void> {
  const { writeScores, writeModel } = prepareOutputs(dataPath, flags);
  setThreads(flags.threads);
  const bytes = await readInput(dataPath);
  const plan = planFromFile(bytes, flags, warn);
  const carried = carriedColumns(bytes, flags);
  const { X, leftOut, filled } = plan;
  const learner = pca({ nComponents: componentsToKeep(plan, flags.components), whiten: flags.whiten });
  const model = pipeline({ ...plan.steps, pca: learner }).fit(X);
  const warnings = [...plan.warnings, ...model.warnings];
  warnings.forEach(warn);

  const preparers = Object.values<TransformerModel>(model.steps).slice(0, -1);
  const { nComponents, summary } = model.steps.pca;
  const summarize = (rows: Table) =>
    summary(
      preparers.reduce<Features>((input, step) => step.transform(input), rows),
      { nComponents },
    );

  if (writeScores) {
    const scores = model.transform(X);
    const columns = scores.columnNames.map((name, column) => ({ name, values: scores.column(column) }));
    writeScores(writeCsv(Table.fromColumns([...carried, ...columns])));
  }
  writeModel?.(JSON.stringify(model));

  if (flags.json) {
    const report = { rowCount: X.rowCount, columns: X.columnNames, leftOut, filled, nComponents, warnings };
    printLines(JSON.stringify({ ...report, ...summarize(X) }, null, 2).split("\n"));
  } else {
    const shown = summarize(X.take(indexes(Math.min(ROWS_SHOWN, X.rowCount))));
    const percent = shown.eigenvalues[nComponents - 1].cumulativePercent.toFixed(2);
    const kept = `Kept      ${countOf(nComponents, "component")}, with ${percent}% of the variance`;
    printLines([...describeExploration(plan), kept, "", ...String(shown).split("\n")]);
  }
  if (writeScores) notify(`Wrote the scores of ${countOf(X.rowCount, "row")} to ${flags.out}`);
  if (writeModel) notify(`Saved the model to ${flags.save}`);
}
