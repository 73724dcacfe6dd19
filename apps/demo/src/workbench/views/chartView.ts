import { svgElement } from "@ml/plot";
import { select } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { coalescing, type Engine } from "../engine.js";
import type { ChartInfo } from "../jobs/run.js";
import { errorNotice } from "./notices.js";

const LEAST_WIDTH = 280;

/** A chart that the worker draws once it is on show, and again when its width or its column changes. */
function chartView(engine: Engine, { about, columns, isWide }: ChartInfo, place: number): HTMLElement {
  const canvas = h("div", { class: "canvas", "aria-busy": "true" });
  const column = columns && select<string>("Column", columns);
  let drawn = "";
  const draw = coalescing(async () => {
    const request = { place, width: Math.max(LEAST_WIDTH, canvas.clientWidth), column: column?.value ?? "" };
    if (canvas.clientWidth === 0 || JSON.stringify(request) === drawn) return;
    drawn = JSON.stringify(request);
    fill(canvas, await engine.run("chart", request).then(svgElement, errorNotice));
    canvas.ariaBusy = "false";
  });
  new ResizeObserver(draw).observe(canvas);
  const caption = h("figcaption", { class: "muted small" }, about);
  return h(
    "figure",
    { class: isWide ? "chart wide" : "chart", onchange: draw },
    canvas,
    column?.element,
    caption,
  );
}

export function chartGrid(engine: Engine, charts: readonly ChartInfo[]): HTMLElement {
  return h(
    "div",
    { class: "charts" },
    charts.map((chart, place) => chartView(engine, chart, place)),
  );
}
