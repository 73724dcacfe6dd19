import type { CsvColumnType } from "@ml/data";
import { dataTable } from "../../ui/display.js";
import { h } from "../../ui/dom.js";
import type { ColumnSummary, PlanSummary } from "../jobs/describing.js";

/** What the user has said about columns, by name. */
export interface ColumnChoices {
  readonly types: Map<string, CsvColumnType>;
  readonly uses: Map<string, boolean>;
}

interface Handlers {
  onType(): void;
  onUse(): void;
}

const TYPES = ["number", "category", "date", "text"] as const;

function sparkBars(counts: readonly number[]): HTMLElement {
  const most = Math.max(...counts);
  const bars = counts.map((count) => {
    const bar = h("i");
    bar.style.height = count === 0 ? "0" : `${Math.max(6, (100 * count) / most)}%`;
    return bar;
  });
  return h("span", { class: "spark", "aria-hidden": "true" }, bars);
}

function columnRow(column: ColumnSummary, { types, uses }: ColumnChoices, { onType, onUse }: Handlers) {
  const { name, values, bars, missingCount } = column;
  const use = h("input", { type: "checkbox", checked: true, "aria-label": `Use ${name}` });
  use.addEventListener("change", () => {
    uses.set(name, use.checked);
    onUse();
  });
  const shown = types.get(name) ?? column.type ?? "detect";
  const offered = types.has(name) || !column.type ? ["detect", ...TYPES] : TYPES;
  const options = offered.map((type) => h("option", { selected: type === shown }, type));
  const type = h("select", { "aria-label": `Type of ${name}` }, options);
  type.addEventListener("change", () => {
    if (type.value === "detect") types.delete(name);
    else types.set(name, type.value as CsvColumnType);
    onType();
  });
  const note = h("small", { class: "muted" });
  const title = h("div", { class: "column-name" }, h("strong", {}, name), note);
  const range = h("span", { class: "clipped muted", title: values }, values);
  return { name, use, note, cells: [use, title, type, missingCount, sparkBars(bars), range] };
}

/** A row for each column, in which to correct its type or leave it out. */
export function columnsTable(columns: readonly ColumnSummary[], choices: ColumnChoices, handlers: Handlers) {
  const rows = columns.map((column) => columnRow(column, choices, handlers));
  const element = dataTable(
    "Columns",
    ["Use", "Column", "Type", "Missing", "Spread", "Values"],
    rows.map(({ cells }) => cells),
  );
  element.classList.add("columns");

  /** Shows which columns a plan uses, and why it leaves out the others. */
  function showPlan(target: string | undefined, leftOut: PlanSummary["leftOut"]): void {
    const reasons = new Map(
      leftOut.map(({ column, kind, reason }) => [column, kind === "dropped" ? "" : reason]),
    );
    for (const { name, use, note } of rows) {
      use.disabled = name === target;
      use.checked = name !== target && !reasons.has(name) && choices.uses.get(name) !== false;
      note.textContent =
        name === target ? "the target" : reasons.get(name) ? `left out: ${reasons.get(name)}` : "";
    }
  }
  return { element, showPlan };
}
