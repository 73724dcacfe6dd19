import { type Sample, samples } from "../../samples.js";
import { h } from "../../ui/dom.js";
import { fileButton } from "../../ui/files.js";

interface Openers {
  openData(file: File): void;
  openModel(file: File): void;
  openSample(name: string, sample: Sample): void;
}

export function startView({ openData, openModel, openSample }: Openers): HTMLElement {
  const cards = Object.entries(samples).map(([name, sample]) =>
    h(
      "button",
      { type: "button", class: "sample", onclick: () => openSample(name, sample) },
      h("strong", {}, sample.title),
      h("span", {}, sample.about),
      h("small", { class: "muted" }, sample.credit),
    ),
  );
  return h(
    "div",
    { class: "start" },
    h("h1", {}, "From a table to a model"),
    h(
      "p",
      { class: "lead muted" },
      "Compare and tune models, see what drives them, and take away the predictions, the model and the code.",
    ),
    h(
      "div",
      { class: "dropzone" },
      h("h2", {}, "Drop a CSV file here"),
      h(
        "div",
        { class: "row" },
        fileButton("Choose a CSV file", openData, { class: "primary" }),
        fileButton("Open a saved model", openModel),
      ),
      h("p", { class: "muted small" }, "Everything runs in this page. Your data is not sent anywhere."),
    ),
    h("h2", {}, "Or try a sample"),
    h("div", { class: "samples" }, cards),
  );
}
