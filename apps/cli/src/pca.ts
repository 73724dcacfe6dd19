import { describeExploration, type ExplorationPlan } from "@ml/auto";
import { type Features, pipeline, setThreads, Table, type TransformerModel } from "@ml/core";
import { countOf, indexes, readDesign } from "@ml/core/authoring";
import { writeCsv } from "@ml/data";
import { pca } from "@ml/pca";
import type { PcaFlags } from "./commands/pca.js";
import { carriedColumns, planFromFile, prepareOutputs } from "./exploring.js";
import { readData } from "./formats/dataFile.js";
import { warn } from "./messages.js";
import { prepareReport } from "./report.js";
import { notify, printLines } from "./terminal.js";

const DEFAULT_COMPONENTS = 5;
const ROWS_SHOWN = 10;

function componentsToKeep({ X }: ExplorationPlan, wanted: number | undefined): number {
  const most = Math.min(X.rowCount, readDesign("pca", X).design.width);
  if (wanted === undefined || wanted <= most) return wanted ?? Math.min(DEFAULT_COMPONENTS, most);
  throw new Error(`--components is ${wanted}, and this data has at most ${countOf(most, "component")}.`);
}

export async function findComponents(dataPath: string, flags: PcaFlags): Promise<void> {
  const { writeRows: writeScores, writeModel } = prepareOutputs(dataPath, flags);
  const writeReport = prepareReport(dataPath, flags);
  setThreads(flags.threads);
  const file = await readData(dataPath, flags);
  const readingWarnings: string[] = [];
  const plan = planFromFile(file, flags, (message) => {
    readingWarnings.push(message);
    warn(message);
  });
  const carried = carriedColumns(file, flags);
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
  await writeReport?.(
    ({ pcaHtml }, options) => pcaHtml(plan, summarize(X), options),
    [...readingWarnings, ...warnings],
  );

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
