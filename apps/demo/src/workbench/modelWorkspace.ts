import { countOf } from "@ml/core/authoring";
import { h } from "../ui/dom.js";
import { newEngine } from "./engine.js";
import { predictView } from "./views/predictView.js";
import type { Workspace } from "./workspace.js";

const PURPOSES = {
  classification: "predicts a class from",
  regression: "predicts a number from",
  clustering: "assigns a cluster from",
  anomaly: "tells usual rows (1) from outliers (-1) by",
  transform: "transforms",
};

/** Loads a saved model, to predict with. It rejects if the file is not one. */
export async function modelWorkspace(file: File): Promise<Workspace> {
  const engine = newEngine();
  const model = await engine.run("load", file).catch((error) => {
    engine.stop();
    throw error;
  });
  const columns = countOf(model.schema.columns.length, "column");
  return {
    about: h("p", { class: "muted small" }, `A saved model, which ${PURPOSES[model.task]} ${columns}.`),
    element: h("div", { class: "card" }, predictView(engine, model)),
    close: () => engine.stop(),
  };
}
