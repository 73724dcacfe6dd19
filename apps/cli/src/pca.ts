import { describeExploration, type ExplorationPlan, exploreComponents, mostComponents } from "@ml/auto";
import { countOf, indexes } from "@ml/core/authoring";
import type { PcaFlags } from "./commands/pca.js";
import { startExploring } from "./exploring.js";
import { warn } from "./messages.js";
import { modelFileText } from "./modelFile.js";
import { resultsCsv } from "./resultRows.js";
import { notify, printLines } from "./terminal.js";

const ROWS_SHOWN = 10;

function checkComponents(plan: ExplorationPlan, wanted: number | undefined): void {
  const most = mostComponents(plan);
  if (wanted === undefined || wanted <= most) return;
  throw new Error(`--components is ${wanted}, and this data has at most ${countOf(most, "component")}.`);
}

export async function findComponents(dataPath: string, flags: PcaFlags): Promise<void> {
  const { plan, carried, conventions, emptyRows, readingWarnings, writeRows, writeModel, writeReport } =
    await startExploring(dataPath, flags);
  const { X, leftOut, filled } = plan;
  checkComponents(plan, flags.components);
  const { model, nComponents, summarize } = exploreComponents(plan, {
    nComponents: flags.components,
    whiten: flags.whiten,
  });
  const warnings = [...plan.warnings, ...model.warnings];
  warnings.forEach(warn);

  if (writeRows) {
    const scores = model.transform(X);
    const columns = scores.columnNames.map((name, column) => ({ name, values: scores.column(column) }));
    writeRows(resultsCsv([...carried, ...columns], emptyRows));
  }
  writeModel?.(modelFileText(model, flags, conventions));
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
  if (writeRows) notify(`Wrote the scores of ${countOf(X.rowCount, "row")} to ${flags.out}`);
  if (writeModel) notify(`Saved the model to ${flags.save}`);
}
