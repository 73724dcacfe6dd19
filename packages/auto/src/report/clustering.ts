import { type ClusterModel, pipeline, type Table } from "@ml/core";
import { countOf } from "@ml/core/authoring";
import { pca } from "@ml/pca";
import {
  type Chart,
  clusterPlot,
  dendrogramPlot,
  elbowPlot,
  formatPercent,
  type Hierarchy,
  scatterPlot,
} from "@ml/plot";
import type { ClusteringReport } from "../exploring/exploreClusters.js";
import type { ExplorationPlan } from "../exploring/planExploration.js";
import { exploredData, formatTime } from "./data.js";
import type { Html } from "./html.js";
import {
  type Cell,
  charts,
  figure,
  page,
  paragraph,
  type ReportOptions,
  section,
  table,
  wideFigure,
} from "./parts.js";

const MOST_PROFILED_COLUMNS = 12;

const numbersAmong = (X: Table, names: readonly string[]) =>
  names.filter((name) => X.columnType(name) !== "category");

/** The prepared rows on their first two principal components, which keep as much of their spread as a plane can. */
function projectionChart({ X, steps }: ExplorationPlan, labels: Int32Array, size: { width: number }): Chart {
  const model = pipeline({ ...steps, pca: pca({ nComponents: 2 }) }).fit(X);
  const [xLabel, yLabel] = Array.from(
    model.steps.pca.explainedVarianceRatio,
    (share, place) => `PC${place + 1} (${formatPercent(share)})`,
  );
  return clusterPlot(labels, model.transform(X), {
    ...size,
    title: "On the first two principal components",
    xLabel,
    yLabel,
  });
}

function clusterFigures(plan: ExplorationPlan, labels: Int32Array, separating: readonly string[]): Html[] {
  const { X } = plan;
  const [first, second] = numbersAmong(X, separating);
  if (first !== undefined && X.columns.length === 1) {
    const words = { title: "Clusters", xLabel: first, yLabel: "Cluster" };
    return [figure((size) => scatterPlot(X.column(first), labels, { ...size, ...words, groups: labels }))];
  }
  if (second !== undefined && X.columns.length === 2) return [figure((size) => clusterPlot(labels, X, size))];
  const title = "In the two numbers that differ most";
  return [
    figure((size) => projectionChart(plan, labels, size)),
    ...(second === undefined
      ? []
      : [figure((size) => clusterPlot(labels, X.select(first, second), { ...size, title }))]),
  ];
}

function profileTable(X: Table, { clusters, separatingColumns }: ClusteringReport): Html {
  const names = separatingColumns.slice(0, MOST_PROFILED_COLUMNS);
  function format(name: string, value: unknown): Cell {
    if (value === null) return null;
    const type = X.columnType(name);
    return type === "category" ? String(value) : type === "date" ? formatTime(Number(value)) : Number(value);
  }
  const rows = clusters.map(({ cluster, size, typical }) => [
    cluster < 0 ? "noise" : String(cluster),
    size,
    formatPercent(size / X.rowCount),
    ...names.map((name) => format(name, typical[name])),
  ]);
  return table("Each cluster's mean or commonest level", ["Cluster", "Rows", "Share", ...names], rows);
}

/** What `exploreClusters` found, as one page. */
export function clusteringHtml(
  plan: ExplorationPlan,
  { model, report }: { readonly model: ClusterModel; readonly report: ClusteringReport },
  options?: ReportOptions,
): string {
  const { X } = plan;
  const { clusters, silhouette, betweenShare, elbow, separatingColumns } = report;
  const noise = clusters.find(({ cluster }) => cluster < 0);
  const clusterCount = clusters.length - (noise ? 1 : 0);
  const lastStep = (model as { steps?: { cluster?: object } }).steps?.cluster ?? model;
  const content = {
    title: `${countOf(clusterCount, "cluster")} in ${countOf(X.rowCount, "row")}`,
    summary: `${countOf(X.columns.length, "column")} used`,
    tiles: [
      { label: "Method", value: report.method },
      silhouette && {
        label: "Silhouette",
        value: silhouette.mean.toFixed(3),
        note: "near 1: well apart; near 0: overlapping",
      },
      betweenShare !== null && {
        label: "Between clusters",
        value: formatPercent(betweenShare),
        note: "of the sum of squares",
      },
      noise && {
        label: "Noise",
        value: formatPercent(noise.size / X.rowCount),
        note: countOf(noise.size, "row"),
      },
    ],
    warnings: report.warnings,
    sections: [
      section(
        "The clusters",
        paragraph(`Found by ${report.description}.`),
        charts(
          clusterFigures(plan, model.labels, separatingColumns),
          elbow && figure((size) => elbowPlot(elbow, size)),
          "merges" in lastStep && wideFigure((size) => dendrogramPlot(lastStep as Hierarchy, size)),
        ),
        profileTable(X, report),
        separatingColumns.length > 1 &&
          paragraph("The columns in which the clusters differ most come first."),
      ),
      exploredData(plan, separatingColumns),
    ],
  };
  return page("clusteringHtml", content, options);
}
