import { button } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import type { RunProgress } from "../jobs/run.js";

const STAGES: Readonly<Record<RunProgress["stage"], string>> = {
  reading: "Reading the data",
  comparing: "Comparing models",
  tuning: "Tuning the best",
  scoring: "Fitting, to be scored",
  final: "Fitting on all rows",
  clustering: "Clustering",
  projecting: "Projecting the rows",
};

export function progressView(onCancel: () => void) {
  const label = h("span", { role: "status" });
  const count = h("span", { class: "muted" });
  const bar = h("progress", { "aria-label": "Progress" });
  const cancel = button("Cancel", onCancel);

  function show({ stage, completed, total }: RunProgress): void {
    // A screen reader speaks each change, so the stage is written only when it is new.
    if (label.textContent !== STAGES[stage]) label.textContent = STAGES[stage];
    count.textContent = total ? `${completed} of ${total}` : "";
    if (total) bar.value = Number(completed) / total;
    else bar.removeAttribute("value");
  }
  show({ stage: "reading" });
  return {
    element: h(
      "div",
      { class: "progress" },
      h("div", { class: "row spread small" }, label, count),
      bar,
      cancel,
    ),
    cancel,
    show,
  };
}
