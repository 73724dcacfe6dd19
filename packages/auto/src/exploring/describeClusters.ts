import type { Label } from "@ml/core";
import { alignColumns, countOf, printable } from "@ml/core/authoring";
import { describeExploration, titled } from "./describeExploration.js";
import type { ClusteringReport } from "./exploreClusters.js";
import type { ExplorationPlan } from "./planExploration.js";

const MOST_CLUSTERS_SHOWN = 20;
const MOST_COLUMNS_SHOWN = 6;
const MOST_TEXT_LENGTH = 24;

const indented = (text: string) => text.split("\n").map((line) => `  ${line}`);

/** The user's text, short and with its control characters escaped. */
function shortened(text: string): string {
  const plain = printable(text);
  return plain.length > MOST_TEXT_LENGTH ? `${plain.slice(0, MOST_TEXT_LENGTH - 1)}…` : plain;
}

function formatTypical(value: Label | null, type: string): string {
  if (value === null) return "";
  if (type === "category") return shortened(String(value));
  if (type === "date") return new Date(Number(value)).toISOString().slice(0, 16).replace("T", " ");
  const magnitude = Math.abs(Number(value));
  return magnitude >= 1e4 && magnitude < 1e15 ? Number(value).toFixed(0) : Number(value).toPrecision(4);
}

function describeProfiles(
  { X }: ExplorationPlan,
  { clusters, separatingColumns }: ClusteringReport,
): string[] {
  const names = separatingColumns.slice(0, MOST_COLUMNS_SHOWN);
  const largest = new Set(clusters.toSorted((a, b) => b.size - a.size).slice(0, MOST_CLUSTERS_SHOWN));
  const table = [
    ["cluster", "rows", "share", ...names.map(shortened)],
    ...clusters
      .filter((profile) => largest.has(profile))
      .map(({ cluster, size, typical }) => [
        cluster < 0 ? "noise" : String(cluster),
        String(size),
        `${((100 * size) / X.rowCount).toFixed(1)}%`,
        ...names.map((name) => formatTypical(typical[name], X.columnType(name))),
      ]),
  ];
  const which =
    names.length < separatingColumns.length ? `, in the ${names.length} columns that differ most` : "";
  const hiddenCount = clusters.length - largest.size;
  return [
    `Each cluster's mean or commonest level${which}`,
    ...indented(alignColumns(table, () => false)),
    ...(hiddenCount > 0 ? [`  and ${countOf(hiddenCount, "smaller cluster")}`] : []),
  ];
}

/** A clustering, as lines for a person to read. */
export function describeClusters(plan: ExplorationPlan, report: ClusteringReport): string[] {
  const { description, betweenShare, silhouette, elbow } = report;
  const quality = [];
  if (silhouette) {
    const over = silhouette.rowCount < plan.X.rowCount ? ` on ${countOf(silhouette.rowCount, "row")}` : "";
    quality.push(`silhouette ${silhouette.mean.toFixed(3)}${over} (near 1: well apart; near 0: overlapping)`);
  }
  if (betweenShare !== null)
    quality.push(`${(100 * betweenShare).toFixed(1)}% of the sum of squares lies between the clusters`);
  return [
    ...describeExploration(plan),
    ...titled("Method", [description]),
    ...titled("Quality", quality),
    ...(elbow ? ["", ...indented(String(elbow))] : []),
    "",
    ...describeProfiles(plan, report),
  ];
}
